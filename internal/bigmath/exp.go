package bigmath

import "sync"

var (
	// Ln2 returns the natural logarithm of 2.
	Ln2 = sync.OnceValue(func() Real { return oddSeries(one.Div(New(3)), 1).Scale(1) })

	// Ln10 returns the natural logarithm of 10.
	Ln10 = sync.OnceValue(func() Real { return Log(New(10)) })
)

// oddSeries returns x + sign·x³/3 + x⁵/5 + sign·x⁷/7 + …: atanh for sign 1, atan for -1.
func oddSeries(x Real, sign int) Real {
	step, power := x.Mul(x).Mul(integer(sign)), x
	return series(x, func(n int) Real {
		power = power.Mul(step)
		return power.Div(integer(2*n + 1))
	})
}

// Exp returns e^x. It saturates at |x| = 10^5, far outside the range of float64.
func Exp(x Real) Real {
	if limit := New(1e5); limit.Less(x.Abs()) {
		x = limit.withSign(x)
	}
	n, r := reduce(x, Ln2())
	return Expm1(r).Add(one).Scale(int(n.Int64()))
}

// Exp2 returns 2^x.
func Exp2(x Real) Real { return Exp(x.Mul(Ln2())) }

// Expm1 returns e^x - 1.
func Expm1(x Real) Real {
	if half.Less(x.Abs()) {
		return Exp(x).Sub(one)
	}
	term := x
	return series(x, func(n int) Real {
		term = term.Mul(x).Div(integer(n + 1))
		return term
	})
}

// Log returns the natural logarithm of x.
func Log(x Real) Real {
	n := x.Mul(New(0.7)).Exponent()
	m := x.Scale(-n)
	return oddSeries(m.Sub(one).Div(m.Add(one)), 1).Scale(1).Add(Ln2().Mul(integer(n)))
}

// Log2 returns the binary logarithm of x.
func Log2(x Real) Real { return Log(x).Div(Ln2()) }

// Log10 returns the decimal logarithm of x.
func Log10(x Real) Real { return Log(x).Div(Ln10()) }

// Log1p returns log(1+x).
func Log1p(x Real) Real {
	if New(0.25).Less(x.Abs()) {
		return Log(x.Add(one))
	}
	return oddSeries(x.Div(x.Add(two)), 1).Scale(1)
}

// Pow returns x^y. If x is negative, y must be an integer.
func Pow(x, y Real) Real {
	p := Exp(y.Mul(Log(x.Abs())))
	if y.Int().Bit(0) == 1 {
		return p.withSign(x)
	}
	return p
}

// Cbrt returns the cube root of x, which must not be 0.
func Cbrt(x Real) Real { return Exp(Log(x.Abs()).Div(New(3))).withSign(x) }

// Hypot returns √(x²+y²).
func Hypot(x, y Real) Real { return Sqrt(x.Mul(x).Add(y.Mul(y))) }

// Sinh returns the hyperbolic sine of x.
func Sinh(x Real) Real { return Expm1(x).Sub(Expm1(x.Neg())).Scale(-1) }

// Cosh returns the hyperbolic cosine of x.
func Cosh(x Real) Real { return Exp(x).Add(Exp(x.Neg())).Scale(-1) }

// Tanh returns the hyperbolic tangent of x.
func Tanh(x Real) Real {
	e := Expm1(x.Scale(1))
	return e.Div(e.Add(two))
}

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x Real) Real {
	return Log1p(x.Abs().Add(x.Mul(x).Div(one.Add(Hypot(x, one))))).withSign(x)
}

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x Real) Real { return Log(x.Add(Sqrt(x.Mul(x).Sub(one)))) }

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh(x Real) Real { return Log1p(x).Sub(Log1p(x.Neg())).Scale(-1) }
