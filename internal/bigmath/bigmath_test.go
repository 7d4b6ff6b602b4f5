package bigmath

import "testing"

// Each identity ties together functions that are computed in different ways.
func TestIdentities(t *testing.T) {
	x, quarterPi := New(0.8125), Pi().Scale(-2)
	beyond := erfSeriesLimit.Add(one.Scale(-230)) // takes the other method
	for name, sides := range map[string][2]Real{
		"exp of log":     {Exp(Log(New(1e300))), New(1e300)},
		"expm1 of log1p": {Expm1(Log1p(New(1e-300))), New(1e-300)},
		"log2":           {Log2(Exp2(x)), x},
		"log10":          {Log10(New(1e15)), New(15)},
		"pow":            {Pow(New(-3), New(5)), New(-243)},
		"cbrt":           {Cbrt(New(-27)), New(-3)},
		"sin":            {Sin(Pi().Div(New(6))), half},
		"huge angle":     {Sin(New(0x1p1000)), Sin(New(0x1p999)).Mul(Cos(New(0x1p999))).Scale(1)},
		"tan":            {Tan(quarterPi), one},
		"atan2":          {Atan2(New(-1), New(-1)), quarterPi.Mul(New(-3))},
		"asin":           {Sin(Asin(x)), x},
		"acos":           {Cos(Acos(x.Neg())), x.Neg()},
		"asinh":          {Sinh(Asinh(x.Neg())), x.Neg()},
		"acosh":          {Acosh(Cosh(x)), x},
		"atanh":          {Tanh(Atanh(x)), x},
		"erfc":           {Erfc(erfSeriesLimit), Erfc(beyond)},
		"erfinv":         {Erf(Erfinv(x)), x},
		"erfcinv":        {Erfcinv(Erfc(New(25))), New(25)},
		"factorial":      {Gamma(New(11)), New(3628800)},
		"gamma of -1/2":  {Gamma(half.Neg()), Sqrt(Pi()).Mul(New(-2))},
	} {
		got, want := sides[0], sides[1]
		if miss := got.Sub(want).Div(want).Abs().Float64(); miss > 0x1p-155 {
			t.Errorf("%s: the sides differ by a factor of %g", name, miss)
		}
	}
}
