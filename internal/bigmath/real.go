package bigmath

import "math/big"

const (
	precision = 256 // bits of an ordinary Real
	accuracy  = 200 // a series stops at a term this many bits below its sum

	// widePrecision is that of π, which must survive the subtraction of its
	// multiples from the largest float64.
	widePrecision = 2304
)

// Real is an immutable number. An operation rounds to the precision of its wider operand.
type Real struct{ f *big.Float }

// New returns x, which must not be a NaN.
func New(x float64) Real { return Real{new(big.Float).SetPrec(precision).SetFloat64(x)} }

// Add returns x+y.
func (x Real) Add(y Real) Real { return Real{new(big.Float).Add(x.f, y.f)} }

// Sub returns x-y.
func (x Real) Sub(y Real) Real { return Real{new(big.Float).Sub(x.f, y.f)} }

// Mul returns x·y.
func (x Real) Mul(y Real) Real { return Real{new(big.Float).Mul(x.f, y.f)} }

// Div returns x/y.
func (x Real) Div(y Real) Real { return Real{new(big.Float).Quo(x.f, y.f)} }

// Neg returns -x.
func (x Real) Neg() Real { return Real{new(big.Float).Neg(x.f)} }

// Abs returns |x|.
func (x Real) Abs() Real { return Real{new(big.Float).Abs(x.f)} }

// Scale returns x·2^n.
func (x Real) Scale(n int) Real { return Real{new(big.Float).SetMantExp(x.f, n)} }

// Round returns the number of the given count of significant bits that is nearest to x.
func (x Real) Round(bits uint) Real { return x.withPrecision(bits).withPrecision(precision) }

// Sign returns -1, 0 or 1.
func (x Real) Sign() int { return x.f.Sign() }

// Less reports whether x < y.
func (x Real) Less(y Real) bool { return x.f.Cmp(y.f) < 0 }

// Exponent returns the n for which 2^(n-1) ≤ |x| < 2^n, or 0 if x is 0.
func (x Real) Exponent() int { return x.f.MantExp(nil) }

// Float64 returns the float64 nearest to x.
func (x Real) Float64() float64 {
	f, _ := x.f.Float64()
	return f
}

// Int returns x without its fraction.
func (x Real) Int() *big.Int {
	n, _ := x.f.Int(nil)
	return n
}

// Sqrt returns the square root of x.
func Sqrt(x Real) Real { return Real{new(big.Float).Sqrt(x.f)} }

func (x Real) withPrecision(bits uint) Real { return Real{new(big.Float).SetPrec(bits).Set(x.f)} }

// withSign returns x, negated if y is negative.
func (x Real) withSign(y Real) Real {
	if y.Sign() < 0 {
		return x.Neg()
	}
	return x
}

// integer returns n with no more precision than it needs, which makes it a cheap divisor.
func integer(n int) Real { return Real{new(big.Float).SetInt64(int64(n))} }

// reduce returns the integer n nearest to x/period, and x - n·period.
func reduce(x, period Real) (n *big.Int, rest Real) {
	n = x.Div(period).Add(half.withSign(x)).Int()
	return n, x.Sub(period.Mul(Real{new(big.Float).SetInt(n)})).withPrecision(precision)
}

// series returns first + next(1) + next(2) + …, up to the first negligible term.
func series(first Real, next func(n int) Real) Real {
	bits := int(first.f.Prec()) - (precision - accuracy)
	sum := first
	for n := 1; ; n++ {
		term := next(n)
		if term.Sign() == 0 || term.Exponent() < sum.Exponent()-bits {
			return sum
		}
		sum = sum.Add(term)
	}
}

var half, one, two = New(0.5), New(1), New(2)
