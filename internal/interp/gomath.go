package interp

import (
	"math"
	"math/cmplx"
	"reflect"

	"github.com/gander-gpu/gander/internal/ir"
)

// goMath lists, by package and name, the functions whose results in Go are not those on a device.
var goMath = map[string]map[string]any{
	"math": {
		"Exp": math.Exp, "Exp2": math.Exp2, "Expm1": math.Expm1, "Pow": math.Pow, "Cbrt": math.Cbrt, "Hypot": math.Hypot,
		"Log": math.Log, "Log2": math.Log2, "Log10": math.Log10, "Log1p": math.Log1p,
		"Sin": math.Sin, "Cos": math.Cos, "Tan": math.Tan, "Sincos": math.Sincos,
		"Asin": math.Asin, "Acos": math.Acos, "Atan": math.Atan, "Atan2": math.Atan2,
		"Sinh": math.Sinh, "Cosh": math.Cosh, "Tanh": math.Tanh, "Asinh": math.Asinh, "Acosh": math.Acosh, "Atanh": math.Atanh,
		"Erf": math.Erf, "Erfc": math.Erfc, "Erfinv": math.Erfinv, "Erfcinv": math.Erfcinv, "Gamma": math.Gamma, "Lgamma": math.Lgamma,
	},
	"math/cmplx": {
		"Exp": cmplx.Exp, "Log": cmplx.Log, "Log10": cmplx.Log10, "Pow": cmplx.Pow, "Sqrt": cmplx.Sqrt,
		"Abs": cmplx.Abs, "Phase": cmplx.Phase, "Polar": cmplx.Polar, "Rect": cmplx.Rect,
		"Sin": cmplx.Sin, "Cos": cmplx.Cos, "Tan": cmplx.Tan, "Cot": cmplx.Cot,
		"Asin": cmplx.Asin, "Acos": cmplx.Acos, "Atan": cmplx.Atan,
		"Sinh": cmplx.Sinh, "Cosh": cmplx.Cosh, "Tanh": cmplx.Tanh, "Asinh": cmplx.Asinh, "Acosh": cmplx.Acosh, "Atanh": cmplx.Atanh,
	},
}

// callGoMath gives the results of Go's own version of a function, or nil if it is not one of those.
func callGoMath(fn *ir.Func, args []uint64) (results []uint64) {
	pos := fn.Body.Last().Pos
	if pos == nil || goMath[pos.Dir][fn.Name] == nil {
		return nil
	}
	next := func() float64 {
		x := args[0]
		args = args[1:]
		return math.Float64frombits(x)
	}
	f := reflect.ValueOf(goMath[pos.Dir][fn.Name])
	var in []reflect.Value
	for t := range f.Type().Ins() {
		if t.Kind() == reflect.Float64 {
			in = append(in, reflect.ValueOf(next()))
		} else {
			in = append(in, reflect.ValueOf(complex(next(), next())))
		}
	}
	for _, x := range f.Call(in) {
		switch x := x.Interface().(type) {
		case float64:
			results = append(results, math.Float64bits(x))
		case complex128:
			results = append(results, math.Float64bits(real(x)), math.Float64bits(imag(x)))
		case int:
			results = append(results, uint64(x))
		}
	}
	return results
}
