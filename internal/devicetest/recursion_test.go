package devicetest

import (
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
)

// hofstadter calls itself in its own argument.
func hofstadter(n int) int {
	if n <= 0 {
		return 0
	}
	return n - hofstadter(hofstadter(n-1))
}

// partitions needs the variables of a loop after each call.
func partitions(n, largest int) (count int) {
	if n == 0 {
		return 1
	}
	for part := min(n, largest); part > 0; part-- {
		count += partitions(n-part, part)
	}
	return count
}

func hailstones(n, steps int) int {
	switch {
	case n <= 1:
		return steps
	case n%2 == 0:
		return hailstones(n/2, steps+1)
	}
	return hailstones(3*n+1, steps+1)
}

func ascend(n int) (float32, bool) {
	if n < 2 {
		return 0.5, n == 1
	}
	odd := n%2 == 1
	x, was := descend(n - 1)
	return x*1.5 + float32(n), was != odd
}

func descend(n int) (float32, bool) {
	x, was := ascend(n / 2)
	return x - float32(n), !was
}

// The three call each other as a parser's functions do, and each calls itself too.
func parseSum(n int, visits *int) int {
	if n <= 0 {
		return 1
	}
	x, negative := parseTerm(0.5, n-1, visits)
	return int(x)*3 + bit(negative) + parseSum(n-2, visits)
}

func parseTerm(scale float32, n int, visits *int) (float32, bool) {
	if n <= 0 {
		return scale, false
	}
	skipBlanks(visits, n, 100*n)
	x, negative := parseTerm(scale*3, n-2, visits)
	return x + float32(parseSum(n-1, visits)), !negative
}

func skipBlanks(visits *int, n, blanks int) {
	if blanks > n {
		skipBlanks(visits, n, blanks-1)
		return
	}
	sum := parseSum(n-3, visits)
	*visits = *visits*3 + sum
}

// A ladder keeps an array across its call, which a stack cannot, and ends by a constant that is not an argument.
type ladder struct{ rungs int }

func (l *ladder) climb(x int) int {
	if l.rungs == 0 {
		return x
	}
	var marks [4]int
	marks[x&3] = x
	return (&ladder{l.rungs - 1}).climb(x+1) + marks[l.rungs&3]
}

func mergeSort(x, spare []int) {
	if len(x) < 2 {
		return
	}
	half := len(x) / 2
	mergeSort(x[:half], spare)
	mergeSort(x[half:], spare)
	left, right := spare[:copy(spare, x[:half])], x[half:]
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && right[0] < left[0] {
			x[i], right = right[0], right[1:]
		} else {
			x[i], left = left[0], left[1:]
		}
	}
}

// bounce is shaped like a path tracer: a search that keeps an interface value, and a callback.
func bounce(x, depth int, note func(int)) int {
	c := bestOf(x, depth%9)
	if depth <= 0 || c == nil || c.shape == nil {
		return x
	}
	area := c.shape.area()
	note(area)
	return area + 3*bounce(x+area, depth-1, note)
}

// inherit hands down the address of its own variable, and returns that of another.
func inherit(from *int, n int) *int {
	own := *from*2 + n
	if n <= 0 {
		return &own
	}
	return inherit(&own, n-1)
}

func countDown(n int) int {
	if n == 0 {
		return 0
	}
	share := 100 / (n - 70)
	return share + countDown(n-1)
}

func TestRecursionOfAnyDepth(t *testing.T) {
	xs := span(0, 14)
	agree(t, "nested", xs, hofstadter)
	agree(t, "in a loop", xs, func(x int) int { return partitions(x, 5) })
	agree(t, "tail calls take no stack", []int{1, 6, 27, 97, 77031}, func(x int) int { return hailstones(x, 0) })
	agree(t, "mutual", span(0, 70), func(x int) [2]float32 {
		y, flag := ascend(x * x)
		return [2]float32{y, float32(bit(flag))}
	})
	agree(t, "several that call themselves and each other", span(0, 10), func(x int) (got [2]int) {
		got[0] = parseSum(x, &got[1])
		return got
	})
	agree(t, "ended by a constant after all", xs, func(x int) int { return (&ladder{12}).climb(x) })
	agree(t, "slices", xs, func(x int) (sorted [14]int) {
		var spare [7]int
		for i := range sorted {
			sorted[i] = (i*i*5 + x) % 17
		}
		mergeSort(sorted[:x], spare[:])
		return sorted
	})
	agree(t, "interfaces and closures", span(0, 40), func(x int) (h trace) {
		h.note(bounce(x, x, func(area int) { h.note(area) }))
		return h
	})
	agree(t, "addresses", xs, func(x int) int { return *inherit(&x, x) })
	panics(t, "the last frame, and a panic", []int{0, 1, 63, 64, 70, 75}, countDown)
}

func TestStackOverflow(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		if dev.Name() == "go" {
			t.Skip("it has Go's stack")
		}
		must(t, gander.Launch(dev, gander.Range(3), apply[int, int], countDown, upload(t, dev, []int{64, 65, 66}), zeros[int](t, dev, 3)))
		if got := faultOf(t, dev.Sync()); got.item != 1 || got.file != "recursion_test.go" || !strings.HasPrefix(got.message, "stack overflow: a recursion goes more than 64 calls deep") {
			t.Errorf("got %+v, want a stack overflow in item 1", got)
		}
	})
}
