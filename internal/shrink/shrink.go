// Package shrink picks, among the cuts that would make a failing case smaller, some that keep it failing.
package shrink

import "slices"

// A Judge reports for each set of cuts whether the case still fails with all of them made.
type Judge[Cut any] func(sets [][]Cut) ([]bool, error)

// InBulk is for a judge to whom many sets cost about as much as one, such as one that builds a program.
// It asks which cuts can be made alone, and then how many of those can be made together, counted from
// either end. It gives none only if none can be made.
func InBulk[Cut any](cuts []Cut, fails Judge[Cut]) ([]Cut, error) {
	alone, err := passing(slices.Collect(slices.Chunk(cuts, 1)), fails)
	if err != nil {
		return nil, err
	}
	cuts = slices.Concat(alone...)
	var runs [][]Cut
	for n := 2; n <= len(cuts); n++ {
		if n < len(cuts) {
			runs = append(runs, cuts[len(cuts)-n:])
		}
		runs = append(runs, cuts[:n])
	}
	together, err := passing(runs, fails)
	if len(together) == 0 {
		return cuts[:min(len(cuts), 1)], err
	}
	return together[len(together)-1], err
}

func passing[Cut any](sets [][]Cut, fails Judge[Cut]) (kept [][]Cut, err error) {
	if len(sets) == 0 {
		return nil, nil
	}
	verdicts, err := fails(sets)
	for i, still := range verdicts {
		if still && err == nil {
			kept = append(kept, sets[i])
		}
	}
	return kept, err
}

// Halves tries to cut all of the range from 0 to n and, wherever that fails, each half, down to parts
// of the given size. The function makes the cut and reports true, or else leaves all as it was.
func Halves(n, smallest int, cut func(from, to int) bool) {
	var try func(from, to int)
	try = func(from, to int) {
		if from < to && !cut(from, to) && to-from > smallest {
			try(from, (from+to)/2)
			try((from+to)/2, to)
		}
	}
	try(0, n)
}

// Lower looks for a small number from least up that set accepts in place of n, and gives the last that it did.
func Lower(least, n int, set func(int) bool) int {
	if n > least && set(least) {
		return least
	}
	for failed := least; n-failed > 1; {
		if middle := failed + (n-failed)/2; set(middle) {
			n = middle
		} else {
			failed = middle
		}
	}
	return n
}
