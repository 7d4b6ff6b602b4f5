package bigmath

import (
	"math/big"
	"sync"
)

// erfSeriesLimit is where the error function changes from a series to a continued fraction.
var erfSeriesLimit = New(5)

// Erf returns the error function of x.
func Erf(x Real) Real {
	if erfSeriesLimit.Less(x.Abs()) {
		return one.Sub(Erfc(x.Abs())).withSign(x)
	}
	step, term := x.Mul(x).Scale(1), x
	sum := series(x, func(n int) Real {
		term = term.Mul(step).Div(integer(2*n + 1))
		return term
	})
	return sum.Mul(gaussian(x)).Scale(1)
}

// Erfc returns 1 - Erf(x), to at least 160 bits.
func Erfc(x Real) Real {
	if !erfSeriesLimit.Less(x) {
		return one.Sub(Erf(x))
	}
	// Laplace's fraction: x + (1/2)/(x + (2/2)/(x + (3/2)/(x + …))).
	fraction := x
	for n := 24 + int(900/x.Float64()); n > 0; n-- {
		fraction = x.Add(integer(n).Scale(-1).Div(fraction))
	}
	return gaussian(x).Div(fraction)
}

// Erfinv returns the x for which Erf(x) = y.
func Erfinv(y Real) Real {
	if half.Less(y.Abs()) {
		return Erfcinv(one.Sub(y.Abs())).withSign(y)
	}
	return newton(y, func(x Real) Real { return y.Sub(Erf(x)).Div(gaussian(x)).Scale(-1) })
}

// Erfcinv returns the x for which Erfc(x) = y.
func Erfcinv(y Real) Real {
	if half.Less(y) {
		return Erfinv(one.Sub(y))
	}
	// Unlike erfc, its logarithm is gentle enough for Newton's method.
	return newton(Sqrt(Log(y).Neg()), func(x Real) Real {
		c := Erfc(x)
		return Log(c.Div(y)).Mul(c).Div(gaussian(x)).Scale(-1)
	})
}

// newton adds steps to x until one is so small that the next would be negligible.
func newton(x Real, step func(Real) Real) Real {
	for {
		dx := step(x)
		x = x.Add(dx)
		if dx.Sign() == 0 || dx.Exponent() < x.Exponent()-accuracy/2 {
			return x
		}
	}
}

// gaussian returns exp(-x²)/√π.
func gaussian(x Real) Real { return Exp(x.Mul(x).Neg()).Div(Sqrt(Pi())) }

// Gamma returns the gamma function of x.
func Gamma(x Real) Real {
	g := Exp(Lgamma(x))
	if x.Sign() < 0 {
		return g.withSign(sinPi(x))
	}
	return g
}

// Lgamma returns log|Γ(x)|, with an absolute error near 2^-190 around its zeros.
func Lgamma(x Real) Real {
	if x.Sign() < 0 {
		return Log(Pi().Div(sinPi(x).Abs())).Sub(Lgamma(one.Sub(x)))
	}
	if f := x.Float64(); x.f.IsInt() && (f == 1 || f == 2) {
		return New(0)
	}
	product := one
	for start := New(stirlingStart); x.Less(start); x = x.Add(one) {
		product = product.Mul(x)
	}
	sum := x.Sub(half).Mul(Log(x)).Sub(x).Add(Log(Sqrt(Pi().Scale(1)).Div(product)))
	power := one.Div(x)
	step := power.Mul(power)
	for _, c := range stirlingSeries() {
		sum = sum.Add(c.Mul(power))
		power = power.Mul(step)
	}
	return sum
}

func sinPi(x Real) Real { return Sin(x.Mul(Pi())) }

// From stirlingStart on, the first term that Stirling's series omits is below 2^-200.
const stirlingStart, stirlingTerms = 64, 26

// stirlingSeries returns B(2n)/(2n(2n-1)) for n from 1, where B are Bernoulli's numbers.
var stirlingSeries = sync.OnceValue(func() []Real {
	// The Akiyama-Tanigawa algorithm leaves B(m) in row[0] after step m.
	var row []*big.Rat
	var terms []Real
	for m := range 2*stirlingTerms + 1 {
		row = append(row, big.NewRat(1, int64(m+1)))
		for j := m; j > 0; j-- {
			row[j-1].Sub(row[j-1], row[j]).Mul(row[j-1], big.NewRat(int64(j), 1))
		}
		if m > 0 && m%2 == 0 {
			b := Real{new(big.Float).SetPrec(precision).SetRat(row[0])}
			terms = append(terms, b.Div(integer(m*(m-1))))
		}
	}
	return terms
})
