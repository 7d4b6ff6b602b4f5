package cases

import (
	"fmt"

	"github.com/gander-gpu/gander/internal/source/testdata/lib.v2"
	"github.com/gander-gpu/gander/internal/source/testdata/stranger"
)

const ambiguous = "refused: put each on a line of its own"

var (
	global  = func() int { return 1 }
	table   = []func() int{func() int { return 2 }, func() int { return 3 }}
	one, to = func() int { return later() }, func() int { return 5 }
	later   = func() int { return to() }
)

func init() {
	add(global, "global.func1 { return 1 }")
	both(table[0], table[1], "table.func1 { return 2 }", "table.func2 { return 3 }")
	both(one, to, ambiguous, ambiguous)
	both(func() int { return 6 }, func() int { return 7 }, "init.func1 { return 6 }", "init.func2 { return 7 }")
	literals()
	sharedLines()
	captures(1, 2)
	inlining()
	shadow()
	ranges()
	new(Vec).method()
}

//go:noinline
func literals() {
	fmt.Fprint(discard{}, "what the host does here is no obstacle")
	add(func(x int) int {
		return x * 10
	}, "literals.func1 { return x * 10 }")
	add(func(x int) int {
		return plain(x)
	}, "literals.func2 { return plain(x) }")
	const k = 3
	type point struct{ x, y int }
	add(func(p point) int { return k * p.x }, "literals.func3 { return k * p.x }")
	add(func() any {
		return func() any { return nil }
	}, "literals.func4 { return func() any { return nil } }")
	add(All[len(All)-1].Fn.(func() any)(), "literals.func4.1 { return nil }")
}

type discard struct{}

func (discard) Write(b []byte) (int, error) { return len(b), nil }

//go:noinline
func sharedLines() {
	both(func() int { return 8 }, func() bool { return true }, "sharedLines.func1 { return 8 }", "sharedLines.func2 { return true }")
	if false {
		add(func() int { return 9 }, "")
	}
	both(func() int { return 10 }, func() int { return 11 }, "sharedLines.func4 { return 10 }", "sharedLines.func5 { return 11 }")
	_ = false && keep(func() int { return 12 }, "") || keep(func() int { return 13 }, ambiguous)
}

func keep(fn any, want string) bool {
	add(fn, want)
	return true
}

//go:noinline
func (v *Vec) method() {
	both(func() int { return 14 }, func() int { return 15 }, "Vec.method.func1 { return 14 }", "Vec.method.func2 { return 15 }")
	add(func() float32 { return v.X }, "refused: Vec.method.func3 captures the host variable v; pass it as an argument")
}

func captures(a, b int) {
	var array [3]int
	add(func() int { return a + b + a }, "refused: captures the host variables a, b; pass them as arguments")
	add(func() func() { return func() { b++ } }, "refused: captures the host variable b")
	add(func(a int) int { return a + len(array) + len(All) }, "captures.func3 { return a + len(array) + len(All) }")
}

func small() func() int { return func() int { return 16 } }

func smallPair() (a, b func() int) { return func() int { return 17 }, func() int { return 18 } }

func inlining() {
	add(small(), "small.func1 { return 16 }")
	a, b := smallPair()
	both(a, b, "smallPair.func1 { return 17 } | "+ambiguous, "smallPair.func2 { return 18 } | "+ambiguous)
	add(lib.Inlined(), "Inlined.func1 { return x + 70 }")
	add(lib.Generic[Vec](), "Generic.func1[cases.Vec] { return x }")
	add(stranger.Inlined(), "refused: is not registered; add to it")
}

// A local type may share the name of its function, which makes "shadow.func1" look like a method.
//
//go:noinline
func shadow() {
	type shadow int
	add(func(shadow) int { return 22 }, "shadow.func1 { return 22 }")
}

func once(yield func(int) bool) { yield(0) }

func leak(yield func(int) bool) { add(yield, "refused: the body of a range loop") }

//go:noinline
func ranges() {
	for i := range once {
		add(func() int { return 19 }, "ranges.func1 { return 19 }")
		add(func() int { return i }, "refused: captures the host variable i")
	}
	for range leak {
	}
}
