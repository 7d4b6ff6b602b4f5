package main

import (
	"math"

	"github.com/gander-gpu/gander/internal/bigmath"
)

// Intervals are a little wider than in theory, as the reductions pick their
// multiples with rounded arithmetic.
const (
	expReach    = 0.3467      // log(2)/2
	trigReach   = 0.79 * 0.79 // (π/4)²
	logReach    = 0.1178      // (2(√2-1)/(√2+1))²
	atanReach   = 0.1716      // tan²(π/8)
	erfPivot    = 0.875       // where erf changes method
	erfcPivot   = 0.4375      // the origin of the erfc polynomials
	normalPivot = 7           // the origin of the normal distribution's
	erfReach    = erfPivot * erfPivot
)

var polynomials32 = []polynomial{
	{"expPoly32", "(e^x - 1 - x)/x²", single, 5, 0, -expReach, expReach, tail(bigmath.Exp, 1, 1)},
	{"exp2Poly32", "(2^x - 1)/x", single, 6, 0, -0.5, 0.5, tail(bigmath.Exp2, 1)},
	{"expm1Poly32", "(e^x - 1 - x - x²/2)/x³", single, 5, 0, -expReach, expReach, tail(bigmath.Expm1, 0, 1, 0.5)},
	{"logPoly32", "(log(1+x) - x)/x²", single, 10, 0, -0.25, 0.5, tail(bigmath.Log1p, 0, 1)},
	{"log2Poly32", "log₂(1+x)/x - float32(log₂ e)", single, 11, 0, -1.0 / 3, 1.0 / 3, logRest(bigmath.Log2)},
	{"log10Poly32", "log₁₀(1+x)/x - float32(log₁₀ e)", single, 11, 0, -0.3, 0.4, logRest(bigmath.Log10)},
	{"sinPoly32", "(sin(√x)/√x - 1)/x", single, 3, 0, 0, trigReach, tail(odd(bigmath.Sin), 1)},
	{"cosPoly32", "(cos √x - 1 + x/2)/x²", single, 3, 0, 0, trigReach, tail(even(bigmath.Cos), 1, -0.5)},
	{"tanhPoly32", "(tanh(√x)/√x - 1)/x", single, 7, 0, 0, 1, tail(odd(bigmath.Tanh), 1)},
	{"tanhFarPoly32", "-2/(1+x)", single, 6, 0, 0, 0.1354, tail(tanhOfDecay, 1)},
	{"erfPoly32", "erf(√x)/√x - 1", single, 7, 0, 0, erfReach, excess(odd(bigmath.Erf), one)},
	{"erfFarPoly32", "2 + log₂ erfc(7/8 + x)", single, 7, 0, 0, 4 - erfPivot, erfFar},
	{"erfcPoly32", erfcDoc, single, 13, 0, 1/11.6 - erfcPivot, 1/1.5 - erfcPivot, erfcRest},
	{"normalPoly32", normalDoc, single, 14, 0, -normalPivot, 14.5 - normalPivot, normalRest},

	// These serve float32 functions that work in float64.
	{"expPolyShort", "(e^x - 1 - x)/x²", double, 6, 0, -expReach, expReach, tail(bigmath.Expm1, 0, 1)},
	{"logPolyShort", logDoc, double, 4, 0, 0, logReach, tail(odd(logOfRatio), 1)},
	{"tanPolyShort", "(tan(√x)/√x - 1)/x", double, 7, 0, 0, trigReach, tail(odd(bigmath.Tan), 1)},
	{"atanPolyShort", "(atan(√x)/√x - 1)/x", double, 5, 0, 0, atanReach, tail(odd(bigmath.Atan), 1)},
}

var polynomials64 = []polynomial{
	{"expm1Poly64", "(e^x - 1 - x - x²/2)/x³", double, 10, 0, -expReach, expReach, tail(bigmath.Expm1, 0, 1, 0.5)},
	{"logPoly64", logDoc, double, 7, 0, 0, logReach, tail(odd(logOfRatio), 1)},
	{"logPolyWide", "2 atanh(√x/2)/√x", double, 9, 3, 0, logReach, tail(odd(logOfRatio))},
	{"sinPoly64", "(sin(√x)/√x - 1)/x", double, 7, 0, 0, trigReach, tail(odd(bigmath.Sin), 1)},
	{"cosPoly64", "(cos √x - 1 + x/2)/x²", double, 6, 0, 0, trigReach, tail(even(bigmath.Cos), 1, -0.5)},
	{"tanPolyWide", "tan(√x)/√x", double, 16, 3, 0, trigReach, tail(odd(bigmath.Tan))},
	{"atanPoly64", "(atan(√x)/√x - 1)/x", double, 11, 0, 0, atanReach, tail(odd(bigmath.Atan), 1)},
	{"erfPolyWide", "erf(√x)/√x", double, 12, 2, 0, erfReach, tail(odd(bigmath.Erf))},
	{"erfcPoly64", erfcDoc, double, 31, 0, 1/28.8 - erfcPivot, 1/1.5 - erfcPivot, erfcRest},
	{"erfinvPoly", "erfinv(√x)/√x", double, 14, 0, 0, 0.615, tail(odd(bigmath.Erfinv))},
	{"erfcinvPoly", "x²·erfcinv(exp(-1/x⁴))", double, 14, 0, 0.191, 0.899, tail(erfcinvScaled)},
	{"lgammaPolyWide", "log Γ(2+x) / x", double, 22, 4, -0.5, 0.5, tail(lgammaNearTwo, 0)},
	{"stirlingPoly", "the rest of Stirling's series at 1/√x, over √x,", double, 8, 0, 0, 1.0 / 56, stirlingRest},
	{"sincPolyWide", "sin(π√x)/(π√x)", double, 10, 4, 0, 0.25, tail(even(sinc))},
}

const (
	logDoc    = "(2 atanh(√x/2)/√x - 1)/x"
	erfcDoc   = "log(erfc(a)/t) + a² - 3t/2 + 9/16,\n// where t = x + 7/16 = 1/(a + 3/2),"
	normalDoc = "(log₂(2Φ(-a))/a - its limit at 0)/a,\n// where a = x + 7,"
)

var one = num(1)

type function = func(number) number

// tail asks for what is left of f after its given leading Taylor terms, divided
// by the next power of x, and weighs errors relative to f.
func tail(f function, leading ...float64) target {
	return func(x number) (want, weight number) {
		y := f(x)
		rest, power := y, one
		for _, c := range leading {
			rest = rest.Sub(num(c).Mul(power))
			power = power.Mul(x)
		}
		return rest.Div(power), power.Div(y)
	}
}

// excess asks for f - c, and weighs errors relative to f.
func excess(f function, c number) target {
	return func(x number) (want, weight number) {
		y := f(x)
		return y.Sub(c), one.Div(y)
	}
}

// even returns the g for which f(x) = g(x²).
func even(f function) function {
	return func(z number) number { return f(bigmath.Sqrt(z)) }
}

// odd returns the g for which f(x) = x·g(x²).
func odd(f function) function {
	return even(func(x number) number { return f(x).Div(x) })
}

func logRest(log function) target {
	slope := log(bigmath.Exp(one)).Round(single)
	return excess(func(x number) number { return log(x.Add(one)).Div(x) }, slope)
}

// logOfRatio returns log((2+s)/(2-s)).
func logOfRatio(s number) number { return bigmath.Atanh(s.Scale(-1)).Scale(1) }

// tanhOfDecay returns tanh x, given t = e^(-2x).
func tanhOfDecay(t number) number { return one.Sub(t).Div(one.Add(t)) }

// erfFar weighs an error in log₂ erfc by its effect on erf. The floor on the
// weight keeps the polynomial tame where erf is all but 1.
func erfFar(x number) (want, weight number) {
	y := bigmath.Erfc(x.Add(num(erfPivot)))
	return bigmath.Log2(y).Add(num(2)), y.Mul(num(math.Ln2)).Add(num(0x1p-24))
}

func erfcRest(x number) (want, weight number) {
	t := x.Add(num(erfcPivot))
	a := one.Div(t).Sub(num(1.5))
	return bigmath.Log(bigmath.Erfc(a).Div(t)).Add(a.Mul(a)).Sub(t.Mul(num(1.5))).Add(num(9.0 / 16)), one
}

// normalRest weighs an error by what is allowed: 6 + a² ulps, or the least subnormal number.
func normalRest(x number) (want, weight number) {
	a := x.Add(num(normalPivot))
	y := bigmath.Erfc(a.Div(bigmath.Sqrt(num(2))))
	slope := bigmath.Sqrt(num(2).Div(bigmath.Pi())).Div(bigmath.Ln2())
	allowed := min(6+math.Pow(a.Float64(), 2)+0x1p-125/y.Float64(), 0x1p20)
	return bigmath.Log2(y).Div(a).Add(slope).Div(a), a.Mul(a).Div(num(allowed))
}

func erfcinvScaled(x number) number {
	z := x.Mul(x)
	return bigmath.Erfcinv(bigmath.Exp(one.Div(z.Mul(z)).Neg())).Mul(z)
}

func lgammaNearTwo(x number) number { return bigmath.Lgamma(x.Add(num(2))) }

func stirlingRest(z number) (want, weight number) {
	x := one.Div(bigmath.Sqrt(z))
	leading := x.Sub(num(0.5)).Mul(bigmath.Log(x).Sub(one)).Add(stirlingConstant())
	return bigmath.Lgamma(x).Sub(leading).Mul(x), one.Div(x)
}

func sinc(x number) number {
	x = x.Mul(bigmath.Pi())
	return bigmath.Sin(x).Div(x)
}
