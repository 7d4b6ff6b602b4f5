package refusaltest

import "github.com/gander-gpu/gander/kernel"

func meetRepeatedly(t thread, n int) {
	if n > 0 {
		t.Barrier()
		meetRepeatedly(t, n-1)
	}
}

func waitsInRecursion(t thread, x []int) { meetRepeatedly(t, x[0]) }

func countBelow(total *int, n int) {
	var below int
	if n > 0 {
		countBelow(&below, n-1)
	}
	*total += below + 1
}

func lendsFrame(_ thread, x []int) { countBelow(&x[0], x[1]) }

func recursesByClosure(_ thread, x []int) {
	var walk func(int)
	walk = func(i int) {
		if x[i] > 0 {
			walk(x[i])
		}
	}
	walk(0)
}

func branchesByClosure(_ thread, x []int) {
	var count func(int) int
	count = func(n int) int {
		if n < 2 {
			return 1
		}
		return count(n-1) + count(n-2)
	}
	x[0] = count(x[0])
}

// These types nest calls, of which none is its own caller.
type (
	stepper             interface{ step(x []int) }
	single              struct{}
	deeper[T stepper]   struct{}
	deeper4[T stepper]  = deeper[deeper[deeper[deeper[T]]]]
	deeper16[T stepper] = deeper4[deeper4[deeper4[deeper4[T]]]]
)

func (single) step(x []int) { x[x[0]]++ }

//go:noinline
func (deeper[T]) step(x []int) {
	func() { func() { func() { func() { func() { func() { [1]T{}[0].step(x) }() }() }() }() }() }()
}

func nests(_ thread, x []int) { deeper16[deeper16[single]]{}.step(x) }

func once(x []int) { x[x[0]]++ }
func times8(x []int) {
	once(x)
	once(x)
	once(x)
	once(x)
	once(x)
	once(x)
	once(x)
	once(x)
}
func times64(x []int) {
	times8(x)
	times8(x)
	times8(x)
	times8(x)
	times8(x)
	times8(x)
	times8(x)
	times8(x)
}
func times256(x []int)         { times64(x); times64(x); times64(x); times64(x) }
func times1k(x []int)          { times256(x); times256(x); times256(x); times256(x) }
func times4k(x []int)          { times1k(x); times1k(x); times1k(x); times1k(x) }
func times16k(x []int)         { times4k(x); times4k(x); times4k(x); times4k(x) }
func swells(_ thread, x []int) { times16k(x); times16k(x); times16k(x); times16k(x) }

func collectsAddresses(_ thread, x []int) {
	var seen [40]*int
	for i := range x[1] {
		current := x[0] + i
		seen[i] = &current
	}
	x[2] = *seen[x[3]]
}

type link struct {
	value int
	next  *link
}

func prepends(_ thread, x []int) {
	var list *link
	for i := range x[1] {
		first := link{i, list}
		list = &first
	}
	x[2] = list.next.next.value
}

func linksForward(_ thread, x []int) {
	var head, tail *link
	for i := range x[1] {
		last := link{value: i}
		if tail == nil {
			head = &last
		} else {
			tail.next = &last
		}
		tail = &last
	}
	x[2] = head.next.value
}

func sharesInLoop(t thread, x []int) {
	for i := range 2 {
		x[i] = kernel.Shared[int](t, 4)[0]
	}
}

func sharesInGoto(t thread, x []int) {
again:
	if x[0] += kernel.Shared[int](t, 5)[0] + 1; x[0] < 9 {
		goto again
	}
}

func sharesByData(t thread, x []int) { x[0] = kernel.Shared[int](t, x[2])[x[0]] }

func mixesAtomics(_ thread, x []int) {
	own := 0
	p := &own
	if x[0] > 0 {
		p = &x[1]
	}
	kernel.AtomicAdd(p, 1)
}

func hoards(_ thread, x []int) {
	var hoard [1 << 16]int
	hoard[x[0]] = 1
	x[0] = hoard[x[1]]
}

// sharesAroundGoto calls Shared before and after a loop, and not in it.
func sharesAroundGoto(t thread, x []int) {
	kernel.Shared[int](t, 2)[0] = 1
again:
	sum := x[0] + x[1]
	if x[0] = sum; sum < 13 {
		goto again
	}
	x[0] += kernel.Shared[int](t, 3)[0]
}
