package accuracy

import (
	"math"

	"github.com/gander-gpu/gander/internal/bigmath"
	"github.com/gander-gpu/gander/internal/elementary"
)

// A Function is one function of one or two arguments, in all its versions.
type Function struct {
	Name string

	// Unary32 and Unary64 are nil for a function of two arguments.
	// Unary32 is also nil where there is no float32 version.
	Unary32 func(float32) float32
	Unary64 func(float64) float64

	// Std is the namesake in package math. A unary function ignores y.
	Std func(x, y float64) float64

	binary32 func(x, y float32) float32
	binary64 func(x, y float64) float64
	exact    func(x, y bigmath.Real) bigmath.Real
	draw     func(s sampler) (x, y float64)
}

// Functions lists every function. Its spans are where errors peak or methods change.
var Functions = []Function{
	unary("Exp", elementary.Exp32, elementary.Exp64, math.Exp, bigmath.Exp, span{-746, 710}, span{-104, 89}, span{-2, 2}),
	unary("Exp2", elementary.Exp2_32, elementary.Exp2_64, math.Exp2, bigmath.Exp2, span{-1076, 1025}, span{-151, 129}, span{-2, 2}),
	unary("Expm1", elementary.Expm1_32, elementary.Expm1_64, math.Expm1, bigmath.Expm1, span{-40, 45}, span{-1.1, 1.1}, span{88, 89}, span{709, 710}),
	unary("Log", elementary.Log32, elementary.Log64, math.Log, bigmath.Log, span{0.3, 3}, span{0.65, 0.8}, span{1.25, 1.55}),
	unary("Log2", elementary.Log2_32, elementary.Log2_64, math.Log2, bigmath.Log2, span{0.3, 3}, span{0.65, 0.8}, span{1.25, 1.55}),
	unary("Log10", elementary.Log10_32, elementary.Log10_64, math.Log10, bigmath.Log10, span{0.3, 3}, span{0.65, 0.8}, span{1.25, 1.55}),
	unary("Log1p", elementary.Log1p32, elementary.Log1p64, math.Log1p, bigmath.Log1p, span{-1, 3}, span{-0.35, 0.6}),
	unary("Cbrt", elementary.Cbrt32, elementary.Cbrt64, math.Cbrt, bigmath.Cbrt, span{-8, 8}),
	unary("Sin", elementary.Sin32, elementary.Sin64, math.Sin, bigmath.Sin, span{-7, 7}, span{0, 0x1p18}, span{0, 0x1p37}),
	unary("Cos", elementary.Cos32, elementary.Cos64, math.Cos, bigmath.Cos, span{-7, 7}, span{0, 0x1p18}, span{0, 0x1p37}),
	unary("Tan", elementary.Tan32, elementary.Tan64, math.Tan, bigmath.Tan, span{-7, 7}, span{0, 0x1p18}, span{0, 0x1p37}),
	unary("Asin", elementary.Asin32, elementary.Asin64, math.Asin, bigmath.Asin, span{-1, 1}),
	unary("Acos", elementary.Acos32, elementary.Acos64, math.Acos, bigmath.Acos, span{-1, 1}),
	unary("Atan", elementary.Atan32, elementary.Atan64, math.Atan, bigmath.Atan, span{-3, 3}, span{0.2, 0.6}),
	unary("Sinh", elementary.Sinh32, elementary.Sinh64, math.Sinh, bigmath.Sinh, span{-2, 2}, span{-90, 90}, span{709, 711}),
	unary("Cosh", elementary.Cosh32, elementary.Cosh64, math.Cosh, bigmath.Cosh, span{-2, 2}, span{-90, 90}, span{709, 711}),
	unary("Tanh", elementary.Tanh32, elementary.Tanh64, math.Tanh, bigmath.Tanh, span{-1.2, 1.2}, span{-20, 20}),
	unary("Asinh", elementary.Asinh32, elementary.Asinh64, math.Asinh, bigmath.Asinh, span{-2, 2}, span{0, 0.4}),
	unary("Acosh", elementary.Acosh32, elementary.Acosh64, math.Acosh, bigmath.Acosh, span{1, 3}, span{1, 1.1}),
	unary("Atanh", elementary.Atanh32, elementary.Atanh64, math.Atanh, bigmath.Atanh, span{-1, 1}, span{0, 0.2}),
	unary("Erf", elementary.Erf32, elementary.Erf64, math.Erf, bigmath.Erf, span{-1.2, 1.2}, span{-6, 6}),
	unary("Erfc", elementary.Erfc32, elementary.Erfc64, math.Erfc, bigmath.Erfc, span{-1, 1}, span{-6, 11}, span{0, 28}),
	unary("Gamma", elementary.Gamma32, elementary.Gamma64, math.Gamma, bigmath.Gamma, span{-9, 9}, span{-45, 36}, span{-190, 172}),
	unary("Lgamma", lgamma32, lgamma64, stdLgamma, bigmath.Lgamma, span{0, 3}, span{-20, 20}, span{-200, 200}),
	unary("Erfinv", nil, elementary.Erfinv64, math.Erfinv, bigmath.Erfinv, span{-1, 1}, span{0.7, 0.9}),
	unary("Erfcinv", nil, elementary.Erfcinv64, stdErfcinv, bigmath.Erfcinv, span{0, 2}, span{0.1, 0.3}),
	binary("Pow", elementary.Pow32, elementary.Pow64, math.Pow, bigmath.Pow, sampler.power),
	binary("Hypot", elementary.Hypot32, elementary.Hypot64, math.Hypot, bigmath.Hypot, sampler.point),
	binary("Atan2", elementary.Atan2_32, elementary.Atan2_64, math.Atan2, bigmath.Atan2, sampler.point),
}

func unary(name string, f32 func(float32) float32, f64, std func(float64) float64,
	exact func(bigmath.Real) bigmath.Real, spans ...span,
) Function {
	return Function{
		Name: name, Unary32: f32, Unary64: f64,
		Std:   func(x, _ float64) float64 { return std(x) },
		exact: func(x, _ bigmath.Real) bigmath.Real { return exact(x) },
		draw:  func(s sampler) (x, y float64) { return s.number(spans...), 0 },
	}
}

func binary(name string, f32 func(x, y float32) float32, f64, std func(x, y float64) float64,
	exact func(x, y bigmath.Real) bigmath.Real, draw func(sampler) (x, y float64),
) Function {
	return Function{Name: name, binary32: f32, binary64: f64, Std: std, exact: exact, draw: draw}
}

// Formats returns the formats that f exists in.
func (f Function) Formats() []Format {
	if f.Unary32 == nil && f.binary32 == nil {
		return []Format{Float64}
	}
	return []Format{Float32, Float64}
}

// Call evaluates f in the given format. A unary function ignores y.
func (f Function) Call(format Format, x, y float64) float64 {
	switch {
	case f.Unary64 != nil && format == Float32:
		return float64(f.Unary32(float32(x)))
	case f.Unary64 != nil:
		return f.Unary64(x)
	case format == Float32:
		return float64(f.binary32(float32(x), float32(y)))
	}
	return f.binary64(x, y)
}

func stdLgamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}

func lgamma32(x float32) float32 {
	y, _ := elementary.Lgamma32(x)
	return y
}

func lgamma64(x float64) float64 {
	y, _ := elementary.Lgamma64(x)
	return y
}

// stdErfcinv mends math.Erfcinv, which takes a tiny negative x for 0.
func stdErfcinv(x float64) float64 {
	if x < 0 {
		return math.NaN()
	}
	return math.Erfcinv(x)
}
