package devicetest

import "testing"

// The specification leaves these orders open, and kernels follow the Go compiler.
func TestOrderOfTheGoCompiler(t *testing.T) {
	xs := span(0, 4)
	agree(t, "a variable beside a call", xs, func(x int) [5]int {
		bump := func() int { x += 10; return 1 }
		two := func(a, b int) int { return a*100 + b }
		a, b := x, bump()
		x += bump()
		return [...]int{a + b, two(x, bump()), -x + bump(), int(int32(x)) + bump(), min(x, 1000) + bump()}
	})
	agree(t, "len and cap", xs, func(x int) [2]int {
		s := []int{1, 2, 3, 4, x}
		shrink := func() int { s = s[1:]; return 0 }
		a := len(s) + shrink()
		return [...]int{a, cap(s) + shrink()}
	})
	agree(t, "parts of complex numbers", xs, func(x int) [2]float64 {
		c, f := complex(float64(x), 1), 1.0
		turn := func() float64 { c *= 2i; f++; return 0 }
		a := real(c) + turn()
		return [...]float64{a, imag(complex(0, f) + complex(turn(), 0))}
	})
	agree(t, "receivers, functions and literals", xs, func(x int) [5]int {
		v, f := vecOf(x), func(int) int { return 1 }
		var g interface{ sum(...int) int } = cell[int]{}
		change := func() int { v.x++; x++; f = func(int) int { return 2 }; return 0 }
		a := f(change())
		b := int(v.dot(vecOf(change() + 1)))
		c := []int{x, change()}[0]
		d := (&box{x, change()}).w
		return [...]int{a, b, c, d, g.sum(x, change())}
	})
	agree(t, "slices and indices", xs, func(x int) [3]int {
		s, i := []int{1, 2, 3, 4, 5, 6, 7, x}, 0
		next := func() int { s = s[1:]; i++; return 0 }
		a := s[next()]
		b := s[i : next()+4][0]
		s[i] = next() + 50
		return [...]int{a, b, s[3] + s[2]}
	})
}

func TestWhichPanicWins(t *testing.T) {
	xs := span(0, 4)
	panics(t, "assignment", xs, func(x int) int { s := []int{1}; s[x] = s[2*x]; return s[0] })
	panics(t, "operator assignment", xs, func(x int) int { s := []int{1}; s[x] += s[2*x]; return s[0] })
	panics(t, "dividing assignment", xs, func(x int) int { s := []int{1}; s[x] /= bit(x == 0); return s[0] })
	panics(t, "tuple", xs, func(x int) int { s := []int{1}; s[x], s[2*x] = s[3*x], s[4*x]; return s[0] })
	panics(t, "targets", xs, func(x int) int { s := []int{0}; s[x], s[s[2*x]] = 0, 0; return s[0] })
	panics(t, "targets and values", xs, func(x int) int { s := []int{0}; s[s[x]], s[0] = 0, s[2*x]; return s[0] })
	panics(t, "target within a target", xs, func(x int) int { s := []int{0}; s[s[x]] = s[2*x]; return s[0] })
	panics(t, "rows", xs, func(x int) int { s := []int{0}; return [][]int{s}[x][s[2*x]] })
	panics(t, "rows of an array", xs, func(x int) int { s, a := []int{0}, [1][2]int{}; return a[x][s[2*x]] })
	panics(t, "rows as a target", xs, func(x int) int { s, a := []int{0}, [1][2]int{}; a[x][s[2*x]] = 1; return a[0][0] })
	panics(t, "an index and a call", xs, func(x int) int {
		s := []int{0}
		return s[x] + func() int { return s[2*x] }()
	})
	panics(t, "an index and a slice", xs, func(x int) int { s := []int{0}; return s[x] + len(s[2*x:]) })
	panics(t, "an index and a length", xs, func(x int) int { s := [][]int{{0}}; return s[x][0] + len(s[2*x]) })
	panics(t, "an index and a quotient", xs, func(x int) int { s := []int{0}; return s[x] + 1/bit(x == 0) })
	panics(t, "a quotient and an index", xs, func(x int) int { s := []int{0}; return 1/bit(x == 0) + s[x] })
	panics(t, "greater", xs, func(x int) bool { s := []int{0}; return s[x] > s[2*x] })
	panics(t, "a nil array and its index", xs, func(x int) int { s := []int{0}; return [...]*[1]int{{}, nil}[bit(x > 0)][s[x]] })
	panics(t, "a nil array and its bounds", xs, func(x int) int { s := []int{0}; return len([...]*[1]int{{}, nil}[bit(x > 0)][s[x]:]) })
	panics(t, "a nil function and its argument", xs, func(x int) int {
		s, f := []int{0}, [...]func(int) int{double, nil}[bit(x > 0)]
		return f(s[x])
	})
	panics(t, "a nil interface and its argument", xs, func(x int) int {
		s, g := []int{0}, [...]growingFigure{&box{}, nil}[bit(x > 0)]
		g.grow(s[x])
		return 0
	})
	panics(t, "a nil receiver and its argument", xs, func(x int) int32 {
		s, p := []vec{{}}, [...]*vec{{}, nil}[bit(x > 0)]
		return p.dot(s[x])
	})
	panics(t, "fields of a literal", xs, func(x int) box { s := []int{0}; return box{h: s[x], w: s[2*x]} })
	panics(t, "a range that needs only a length", xs, func(x int) (n int) {
		rows := [][2]int{{}, {}}
		for i := range rows[x:][5] {
			n += i
		}
		for i := range rows[double(x)] {
			n += i
		}
		return n
	})
	panics(t, "a length that has a call", xs, func(x int) int { return len([][2]int{{}}[double(x)]) })
}
