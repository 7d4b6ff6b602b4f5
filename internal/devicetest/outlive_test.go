package devicetest

import "testing"

type candidate struct {
	score, round int
	shape        figure
}

func propose(x, round int) *candidate {
	if score := (x*7 + round*round*13) % 23; score%4 != 0 {
		return &candidate{score, round, pickFigure(score)}
	}
	return nil
}

func bestOf(x, rounds int) (best *candidate) {
	for round := range rounds {
		if c := propose(x, round); c != nil && (best == nil || c.score > best.score) {
			best = c
		}
	}
	return best
}

func (c *candidate) digest() (h trace) {
	if c != nil {
		h.note(c.score)
		h.note(c.round)
		if c.shape != nil {
			h.note(c.shape.area())
		}
	}
	return h
}

// Go allocates each of these variables anew in each round. No loop has a constant bound, so none is unrolled.
func TestVariablesThatOutliveTheirRound(t *testing.T) {
	xs := span(0, 40)
	agree(t, "a pointer to an interface value", xs, func(x int) trace { return bestOf(x, x).digest() })
	agree(t, "through two loops", xs, func(x int) trace {
		var worst *candidate
		for i := range x % 7 {
			if c := bestOf(x+i, x%5); c != nil && (worst == nil || c.score < worst.score) {
				worst = c
			}
		}
		return worst.digest()
	})
	agree(t, "stored after the loop", xs, func(x int) trace {
		var table [3]*candidate
		table[x%3], table[x/3%3] = bestOf(x, x), bestOf(x+1, x)
		return table[0].digest() + table[1].digest()*3
	})
	agree(t, "aliases and identity", xs, func(x int) (h trace) {
		older, old, marked := &x, &x, &x
		for i := range x {
			current := *older + i
			*old++
			h.note(current + *marked + bit(marked == old) + 2*bit(marked == older) + 4*bit(marked == &current))
			if older, old = old, &current; current%3 == 0 {
				marked = old
			}
		}
		return h
	})
	agree(t, "a closure", xs, func(x int) (h trace) {
		next := func() int { return -1 }
		for i := range x {
			count := i * x
			if counter := func() int { count++; return count }; counter()%5 == 1 {
				next = counter
			}
			h.note(next())
		}
		return h
	})
	agree(t, "a slice", xs, func(x int) (h trace) {
		var longest []int
		for i := range x {
			row := [4]int{i, i + x, i * x, 3}
			if part := row[(i+x)%5:]; len(part) > len(longest) {
				longest = part
			}
			for _, v := range longest {
				h.note(v)
			}
		}
		return h
	})
}
