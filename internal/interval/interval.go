// Package interval is arithmetic on ranges of integers, as straight-line programs.
//
// The compiler writes down what it would like to know about a kernel's integers, in terms of the
// launch's arguments. The host runs that program before a launch, and picks code that leaves out the
// checks which cannot fail and does in 32 bits what fits them.
package interval

import (
	"math"
	"math/bits"
)

// Interval is the integers from Lo to Hi. A boolean is 0 or 1.
type Interval struct{ Lo, Hi int64 }

// Some intervals.
var (
	Any64  = Interval{math.MinInt64, math.MaxInt64}
	Any32  = Interval{math.MinInt32, math.MaxInt32}
	Either = Interval{0, 1}
	True   = Interval{1, 1}
	False  = Interval{}
)

// Exactly is the interval that holds only n.
func Exactly(n int64) Interval { return Interval{n, n} }

// Op is an operation on intervals. Its result holds every result of the operation on their members,
// in wrapping 64-bit arithmetic.
type Op uint8

// The operations.
const (
	Const Op = iota
	Arg32    // the argument at the offset in Node.Value.Lo
	Arg64

	Add
	Sub
	Mul
	Div // by positive divisors; else nothing is known
	Rem
	And
	Or // and Xor
	Shl
	Shr
	Min
	Max
	Len // of the bits of a number
	Lt
	LtU
	Eq
	Wrap32      // to 32 signed bits
	NonNegative // x if it has no negative member; else y
	Multiple    // those members of x that are multiples of y, a power of two
	Union
	AtMost  // the members of x that are at most some member of y
	AtLeast // and at least
	Except  // x without y, if that is one of its ends
	When    // x if the boolean y is true; else nothing is known
	Unless  // x if the boolean y is false; else the empty set, which Union ignores
	Single  // whether x has one member
	// Reciprocal gives m such that n/x is (2n*m)>>(32+Len(x-1)) for all n below 2^31.
	Reciprocal
)

var empty = Interval{1, 0}

func truth(always, never bool) Interval {
	switch {
	case always:
		return True
	case never:
		return False
	}
	return Either
}

func (x Interval) single() bool { return x.Lo == x.Hi }

// roundsDown reports whether x is one mask, which clears some low bits and keeps all the rest.
func (x Interval) roundsDown() bool { return x.single() && x.Lo < 0 && x.Lo|(x.Lo-1) == -1 }

func add(x, y int64) (sum int64, ok bool) {
	sum = x + y
	return sum, (sum^x)&(sum^y) >= 0
}

func subtract(x, y int64) (difference int64, ok bool) {
	difference = x - y
	return difference, (x^y)&(x^difference) >= 0
}

func multiply(x, y int64) (product int64, ok bool) {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	return int64(lo), int64(hi)-x>>63&y-y>>63&x == int64(lo)>>63
}

// corners applies an operation that is monotonic in each operand.
func corners(x, y Interval, op func(x, y int64) (int64, bool)) Interval {
	a, okA := op(x.Lo, y.Lo)
	if x.single() && y.single() {
		return Exactly(a)
	}
	b, okB := op(x.Lo, y.Hi)
	c, okC := op(x.Hi, y.Lo)
	d, okD := op(x.Hi, y.Hi)
	if !okA || !okB || !okC || !okD {
		return Any64
	}
	return Interval{min(a, b, c, d), max(a, b, c, d)}
}

// within is x, or if that is empty, as it is in code that never runs, the given member.
func within(x Interval, member int64) Interval {
	if x.Lo > x.Hi {
		return Exactly(member)
	}
	return x
}

func (op Op) apply(x, y Interval) Interval {
	switch op {
	case Add:
		return corners(x, y, add)
	case Sub:
		return corners(x, y, subtract)
	case Mul:
		return corners(x, y, multiply)
	case Div, Rem, Shl, Shr:
		return op.scale(x, y)
	case And, Or:
		return op.bitwise(x, y)
	case Min:
		return Interval{min(x.Lo, y.Lo), min(x.Hi, y.Hi)}
	case Max:
		return Interval{max(x.Lo, y.Lo), max(x.Hi, y.Hi)}
	case Len:
		if x.Lo < 0 {
			return Interval{0, 64}
		}
		return Interval{int64(bits.Len64(uint64(x.Lo))), int64(bits.Len64(uint64(x.Hi)))}
	case Lt:
		return truth(x.Hi < y.Lo, x.Lo >= y.Hi)
	case LtU:
		signs := x.Lo >= 0 && y.Lo >= 0
		return truth(signs && x.Hi < y.Lo, signs && x.Lo >= y.Hi)
	case Eq:
		return truth(x.single() && x == y, x.Hi < y.Lo || y.Hi < x.Lo)
	case Single:
		return truth(x.single(), true)
	case Reciprocal:
		if x.Lo < 1 || x.Lo > math.MaxInt32 {
			return False
		}
		return Exactly((1<<(31+bits.Len64(uint64(x.Lo-1))) + x.Lo - 1) / x.Lo)
	}
	return op.restrict(x, y)
}

func (op Op) scale(x, y Interval) Interval {
	switch {
	case op == Div && y.Lo > 0:
		return corners(x, y, func(x, y int64) (int64, bool) { return x / y, true })
	case op == Rem && y.Lo > 0 && x.single() && y.single():
		return Exactly(x.Lo % y.Lo)
	case op == Rem && y.Lo > 0:
		return Interval{min(0, max(x.Lo, 1-y.Hi)), max(0, min(x.Hi, y.Hi-1))}
	case op == Shl && y.Lo >= 0 && y.Hi < 63:
		return corners(x, Interval{1 << y.Lo, 1 << y.Hi}, multiply)
	case op == Shr && y.Lo >= 0 && y.Hi < 64:
		return corners(x, y, func(x, y int64) (int64, bool) { return x >> y, true })
	}
	return Any64
}

func (op Op) bitwise(x, y Interval) Interval {
	switch {
	case op == And && x.single() && y.single():
		return Exactly(x.Lo & y.Lo)
	case op == And && y.roundsDown():
		return Interval{x.Lo & y.Lo, x.Hi & y.Lo}
	case op == And && x.roundsDown():
		return op.bitwise(y, x)
	case op == And && x.Lo >= 0 && y.Lo >= 0:
		return Interval{0, min(x.Hi, y.Hi)}
	case op == And && x.Lo >= 0:
		return Interval{0, x.Hi}
	case op == And && y.Lo >= 0:
		return Interval{0, y.Hi}
	case op == Or && x.Lo >= 0 && y.Lo >= 0:
		return Interval{0, int64(min(1<<bits.Len64(uint64(x.Hi|y.Hi))-1, uint64(x.Hi)+uint64(y.Hi)))}
	}
	return Any64
}

func (op Op) restrict(x, y Interval) Interval {
	switch {
	case op == Wrap32 && x.single():
		return Exactly(int64(int32(x.Lo)))
	case op == Wrap32 && (x.Lo < math.MinInt32 || x.Hi > math.MaxInt32):
		return Any32
	case op == NonNegative && x.Lo < 0, op == Union && x == empty:
		return y
	case op == Multiple && x.Lo <= math.MaxInt64-y.Lo:
		return within(Interval{(x.Lo + y.Lo - 1) & -y.Lo, x.Hi & -y.Lo}, x.Lo)
	case op == Union && y != empty:
		return Interval{min(x.Lo, y.Lo), max(x.Hi, y.Hi)}
	case op == AtMost:
		return within(Interval{x.Lo, min(x.Hi, y.Hi)}, x.Lo)
	case op == AtLeast:
		return within(Interval{max(x.Lo, y.Lo), x.Hi}, x.Hi)
	case op == Except && !x.single() && y == Exactly(x.Lo):
		return Interval{x.Lo + 1, x.Hi}
	case op == Except && !x.single() && y == Exactly(x.Hi):
		return Interval{x.Lo, x.Hi - 1}
	case op == When && y != True:
		return Any64
	case op == Unless && y == True:
		return empty
	}
	return x
}
