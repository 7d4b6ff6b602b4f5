package arrays

import (
	"fmt"
	"math"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/nn"
	"github.com/gander-gpu/gander/num"
	"github.com/gander-gpu/gander/random"
)

// into is the trial of a call that writes dst.
func into[T any](dst *array.Array[T], call func() error, check func(*array.Array[T]) error) harness.Trial {
	return harness.InPlace(call, func() error { return check(dst) })
}

func moves[T element]() map[string]operation[T] {
	one := num.Convert[T](1)
	ones := func(n int) func(*array.Array[T]) error { return harness.Equals(n, func(int) T { return one }) }
	return map[string]operation[T]{
		"copy": {2, 0, func(in *inputs[T]) harness.Trial { return harness.Timed(in.a().Eval, harness.Equals(in.len(), in.aAt)) }},
		"x+x": {2, 0, func(in *inputs[T]) harness.Trial {
			a := in.a()
			return harness.Timed(func() *array.Array[T] { return array.Add(a, a).Eval() },
				harness.Equals(in.len(), func(i int) T { return num.Add(in.aAt(i), in.aAt(i)) }))
		}},
		"construct": {1, 0, func(in *inputs[T]) harness.Trial {
			return harness.Timed(func() *array.Array[T] { return array.Full(in.Device, one, in.sizes...) }, ones(in.len()))
		}},
		"fill": {1, 0, func(in *inputs[T]) harness.Trial {
			a := in.a()
			return into(a, func() error { return a.Fill(one) }, ones(in.len()))
		}},
		"assign": {2, 0, func(in *inputs[T]) harness.Trial {
			a, b := in.a(), in.b()
			return into(a, func() error { return array.Assign(a, b) }, harness.Equals(in.len(), in.bAt))
		}},
		"assign in place": {2, 0, func(in *inputs[T]) harness.Trial { // the view to its own array
			a := harness.Tabulate(in.Inputs, first[T], in.shape...)
			return into(a, func() error { return array.Assign(a, viewOf(a, in.view)) }, harness.Equals(in.len(), in.aAt))
		}},
		"read 10 elements": {0, 0, func(in *inputs[T]) harness.Trial {
			a, got := in.a().Reshape(-1), make([]T, 10)
			return harness.InPlace(func() (err error) {
				for i := 0; i < len(got) && err == nil; i++ {
					got[i], err = a.At(i)
				}
				return err
			}, func() error { return harness.Equals(len(got), in.aAt)(array.From(in.Device, got)) })
		}},
	}
}

func sevenSteps[T num.AnyFloat](a, b T) T {
	return num.Add(num.Mul(num.Sqrt(num.Add(num.Mul(a, a), num.Mul(b, b))), num.Convert[T](float32(0.5))), num.Exp(num.Neg(a)))
}

func ofFloats[T interface {
	element
	num.AnyFloat
}]() map[string]operation[T] {
	g := random.New(1)
	uniform, normal := moments[T](0.5, 1.0/12), moments[T](0, 1)
	return map[string]operation[T]{
		"seven-step map": {3, 0, func(in *inputs[T]) harness.Trial {
			a, b := in.a(), in.b()
			return harness.Timed(func() *array.Array[T] { return array.Map2(a, b, sevenSteps[T]).Eval() },
				harness.Equals(in.len(), func(i int) T { return sevenSteps(in.aAt(i), in.bAt(i)) }))
		}},
		"softmax": {2, 0, func(in *inputs[T]) harness.Trial {
			a, exp := in.a(), func(i int) float64 { return math.Exp(num.Convert[float64](in.aAt(i))) }
			n, stride := in.line()
			want := func(i int) T { return num.Convert[T](exp(i) / modelSum(exp, i-i/stride%n*stride, n, stride)) }
			return harness.Timed(func() *array.Array[T] { return nn.Softmax(a, in.axis) }, harness.Agrees(in.len(), 1, want, closeTo))
		}},
		"histogram": {1, 0, histogram[T]},
		"uniform random": {1, 0, func(in *inputs[T]) harness.Trial {
			return harness.Timed(func() *array.Array[T] { return random.Uniform[T](g, in.Device, in.sizes...) }, uniform)
		}},
		"normal random": {1, 0, func(in *inputs[T]) harness.Trial {
			return harness.Timed(func() *array.Array[T] { return random.Normal[T](g, in.Device, in.sizes...) }, normal)
		}},
		"uniform random in place": {1, 0, func(in *inputs[T]) harness.Trial {
			a := in.a()
			return into(a, func() error { return random.FillUniform(g, a) }, uniform)
		}},
		"normal random in place": {1, 0, func(in *inputs[T]) harness.Trial {
			a := in.a()
			return into(a, func() error { return random.FillNormal(g, a) }, normal)
		}},
	}
}

func odd[T num.Integer](v T) bool { return v&1 != 0 }

func ofIntegers[T interface {
	element
	num.Integer
}]() map[string]operation[T] {
	g := random.New(1)
	halfOdd := func(x *array.Array[T]) error {
		return moments[T](0.5, 0.25)(array.Map(x, func(v T) T { return v & 1 }).Eval())
	}
	return map[string]operation[T]{
		"positions of odd": {1, 4, func(in *inputs[T]) harness.Trial {
			a := in.a()
			return harness.Timed(func() *array.Array[int] { return array.FindAll(array.Map(a, odd[T])) },
				keeps(in.len(), func(i int) bool { return odd(in.aAt(i)) }, func(i int) int { return i }))
		}},
		"first odd": {1, 0, func(in *inputs[T]) harness.Trial {
			a := in.a()
			return harness.Timed(func() *array.Array[int] { return array.Find(array.Map(a, odd[T])) }, firstOf(func(i int) bool { return odd(in.aAt(i)) }))
		}},
		"random bits": {1, 0, func(in *inputs[T]) harness.Trial {
			return harness.Timed(func() *array.Array[T] { return random.Bits[T](g, in.Device, in.sizes...) }, halfOdd)
		}},
		"random bits in place": {1, 0, func(in *inputs[T]) harness.Trial {
			a := in.a()
			return into(a, func() error { return random.FillBits(g, a) }, halfOdd)
		}},
	}
}

// moments gives a check of the mean and the variance of the last numbers, within six standard errors.
func moments[T element](mean, variance float64) func(*array.Array[T]) error {
	return func(result *array.Array[T]) error {
		n := min(result.Len(), 1<<18)
		last, err := result.Reshape(-1).Slice(0, result.Len()-n, result.Len(), 1).Read()
		var first, second float64
		for _, x := range last {
			gap := num.Convert[float64](x) - mean
			first, second = first+gap/float64(n), second+gap*gap/float64(n)
		}
		if slack := 6 / math.Sqrt(float64(n)); err == nil && !(math.Abs(first) < slack*math.Sqrt(variance) && math.Abs(second/variance-1) < 2*slack) {
			err = fmt.Errorf("the mean is %v and the variance %v", first+mean, second)
		}
		return err
	}
}
