package bigmath

import "sync"

// WidePi returns π to over 2200 bits, by Machin's formula.
var WidePi = sync.OnceValue(func() Real {
	acot := func(n int) Real { return oddSeries(one.withPrecision(widePrecision).Div(integer(n)), -1) }
	return acot(5).Scale(4).Sub(acot(239).Scale(2))
})

// Pi returns π.
func Pi() Real { return WidePi().withPrecision(precision) }

// Sin returns the sine of x.
func Sin(x Real) Real {
	pi := WidePi().withPrecision(precision + uint(max(x.Exponent(), 0)))
	turns, r := reduce(x, pi)
	if turns.Bit(0) == 1 {
		r = r.Neg()
	}
	step, term := r.Mul(r).Neg(), r
	return series(r, func(n int) Real {
		term = term.Mul(step).Div(integer(2 * n * (2*n + 1)))
		return term
	})
}

// Cos returns the cosine of x.
func Cos(x Real) Real { return Sin(x.Add(WidePi().Scale(-1))) }

// Tan returns the tangent of x.
func Tan(x Real) Real { return Sin(x).Div(Cos(x)) }

// Atan returns the arctangent of x.
func Atan(x Real) Real {
	halvings := 0
	for ; New(0.125).Less(x.Abs()); halvings++ {
		x = x.Div(one.Add(Hypot(x, one)))
	}
	return oddSeries(x, -1).Scale(halvings)
}

// Atan2 returns the angle of the point (x, y), which must not be the origin.
func Atan2(y, x Real) Real {
	switch x.Sign() {
	case 0:
		return Pi().Scale(-1).withSign(y)
	case -1:
		return Atan(y.Div(x)).Add(Pi().withSign(y))
	}
	return Atan(y.Div(x))
}

// Asin returns the arcsine of x.
func Asin(x Real) Real { return Atan2(x, Sqrt(one.Sub(x.Mul(x)))) }

// Acos returns the arccosine of x.
func Acos(x Real) Real { return Atan2(Sqrt(one.Sub(x.Mul(x))), x) }
