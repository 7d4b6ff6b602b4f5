package devicetest

import "testing"

func divide(a, b int) (quotient, remainder int, ok bool) {
	if b == 0 {
		return
	}
	quotient, remainder = a/b, a%b
	return quotient, remainder, true
}

func combine(a, b int, ok bool) int { return 100*a + 10*b + bit(ok) }

func weigh(scale int, xs ...int) (sum int) {
	if xs == nil {
		return -1
	}
	for i, x := range xs {
		sum += (i + scale) * x
	}
	xs[0]++
	return sum
}

func power(x, n int) int {
	if n == 0 {
		return 1
	}
	if n%2 == 1 {
		return x * power(x, n-1)
	}
	return power(x*x, n/2)
}

func treeSum(s []int) int {
	if len(s) == 1 {
		return s[0]
	}
	return 3*treeSum(s[:len(s)/2]) + treeSum(s[len(s)/2:])
}

func ping(x, depth int) int {
	if depth == 0 {
		return x
	}
	return pong(x+1, depth-1)
}

func pong(x, depth int) int { return 2 * ping(x, depth) }

func double(x int) int { return 2 * x }
func negate(x int) int { return -x }

func then(f, g func(int) int) func(int) int { return func(x int) int { return g(f(x)) } }

func counter(start int) func() int {
	return func() int {
		start++
		return start
	}
}

type transform func(int) int

func (f transform) twice(x int) int { return f(f(x)) }

func TestCalls(t *testing.T) {
	xs := span(-3, 9)
	agree(t, "several results", square(xs), func(p pair[int, int]) [2]int {
		_, r, _ := divide(p.b, p.a)
		return [...]int{combine(divide(p.a, p.b)), r}
	})
	agree(t, "variadic", xs, func(x int) [6]int {
		a := [...]int{x, 2, 3}
		three := func() (int, int, int) { return x, 4, 5 }
		spread := weigh(2, a[x&1:]...)
		return [...]int{weigh(x), weigh(1, x), weigh(x, 1, x, 3), spread, a[0] + 10*a[1], weigh(three())}
	})
	agree(t, "recursion bounded by constants", xs, func(x int) [3]int {
		a := [...]int{x, 1, 2 * x, 3, 4, x * x, 6}
		return [...]int{power(x, 13), treeSum(a[:]), ping(x, 4)}
	})
	agree(t, "functions as arguments and results", xs, func(x int) [2]int {
		shift := func(y int) int { return y + x }
		return [...]int{then(double, then(shift, negate))(5), transform(shift).twice(1)}
	})
}

func TestClosures(t *testing.T) {
	xs := span(-3, 9)
	agree(t, "capture variables, not values", xs, func(x int) [3]int {
		get := func() int { return x }
		add := func(n int) {
			func() { x += n }()
		}
		before := get()
		x *= 2
		for i := range x {
			add(i)
		}
		after := get()
		return [...]int{before, after, x}
	})
	agree(t, "outlive their maker", xs, func(x int) [3]int {
		a, b := counter(x), counter(100)
		for range x {
			a()
		}
		return [...]int{a(), b(), a()}
	})
	agree(t, "set named results", xs, func(x int) (result int) {
		set := func() { result = 7 * x }
		if x > 2 {
			set()
		}
		return
	})
	agree(t, "capture each iteration's variable", xs, func(x int) int {
		var fs [3]func() int
		for i := range fs {
			fs[i] = func() int { return i * x }
		}
		return fs[0]() + 10*fs[1]() + 100*fs[2]()
	})
}

func TestFunctionValues(t *testing.T) {
	xs := span(0, 12)
	agree(t, "chosen by a branch", xs, func(x int) int {
		var f func(int) int
		switch x % 4 {
		case 0:
			f = double
		case 1:
			f = negate
		case 2:
			f = func(y int) int { return y + x }
		}
		if f == nil {
			return 0
		}
		return f(21)
	})
	agree(t, "chosen by an index", xs, func(x int) int {
		steps := [...]func(int) int{double, negate, then(double, double)}
		return steps[x%3](x)
	})
	agree(t, "changed in a loop", xs, func(x int) int {
		f, g := double, negate
		for i := range x {
			x = f(x) + i
			f, g = g, f
		}
		return x
	})
	agree(t, "in a struct", xs, func(x int) int {
		step := pair[transform, int]{double, x}
		if x > 5 {
			step.a = negate
		}
		return step.a(step.b)
	})
}

func (l level) above(m level) bool { return l > m }
func (l *level) raise()            { *l++ }

func TestMethods(t *testing.T) {
	xs := span(-3, 9)
	agree(t, "receivers", xs, func(x int) pair[[2]level, bool] {
		levels := [...]level{level(x), 3}
		levels[x&1].raise()
		p := &levels[0]
		return pair[[2]level, bool]{levels, p.above(levels[1])}
	})
	agree(t, "a value binds its receiver at once", xs, func(x int) pair[vec, int32] {
		v := vecOf(x)
		dot, scale := v.dot, v.scale
		scale(3)
		return pair[vec, int32]{v, dot(v)}
	})
	agree(t, "expressions", xs, func(x int) [3]int32 {
		v := vecOf(x)
		scale, dot := (*vec).scale, vec.dot
		scale(&v, 2)
		return [...]int32{dot(v, v), (*vec).dot(&v, vecOf(1)), particle.dot(particle{vec: v}, vecOf(2))}
	})
}
