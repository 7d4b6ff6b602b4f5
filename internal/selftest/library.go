package selftest

import (
	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/linalg"
	"github.com/gander-gpu/gander/nn"
	"github.com/gander-gpu/gander/num"
	"github.com/gander-gpu/gander/random"
)

// sample gives numbers between -8 and 8.
func sample(dev *gander.Device, shape ...int) *array.Array[float32] {
	n := 1
	for _, size := range shape {
		n *= size
	}
	values := make([]float32, n)
	for i, word := range noise(n) {
		values[i] = float32(int32(word)) / (1 << 28)
	}
	return array.From(dev, values, shape...)
}

func libraryCases() []Case {
	type floats = array.Expr[float32]
	const long = 300_007 // enough for many groups to wait for each other
	return []Case{
		computed("a fused map", func(dev *gander.Device) floats {
			x := sample(dev, long)
			return array.Add(array.Mul(x, x.Flip(0)), array.Scalar[float32](1))
		}),
		computed("a map of BFloat16", func(dev *gander.Device) array.Expr[num.BFloat16] {
			x := array.Convert[num.BFloat16](sample(dev, long)).Eval()
			return array.Add(x, x)
		}),
		computed("transposing", func(dev *gander.Device) floats { return sample(dev, 3, 301, 130).Transpose(0, 2, 1).Eval() }),
		computed("a sum", func(dev *gander.Device) floats { return array.Sum(sample(dev, long)) }),
		computed("sums of columns", func(dev *gander.Device) floats { return array.Sum(sample(dev, 700, 90), 0) }),
		computed("the least of each row", func(dev *gander.Device) array.Expr[int] { return array.ArgMin(sample(dev, 90, 700), 1) }),
		computed("a running sum", func(dev *gander.Device) floats { return array.CumSum(sample(dev, long), 0) }),
		computed("filtering", func(dev *gander.Device) floats {
			return array.Filter(sample(dev, long), func(v float32) bool { return v > 1 })
		}),
		computed("sorting short rows", func(dev *gander.Device) floats { return array.Sort(sample(dev, 40, 300)) }),
		computed("sorting a long row", func(dev *gander.Device) array.Expr[int] { return array.ArgSort(sample(dev, long/4)) }),
		computed("a histogram", func(dev *gander.Device) array.Expr[int] { return array.Histogram(sample(dev, long), 100, -7, 7) }),
		computed("random numbers", func(dev *gander.Device) floats { return random.Normal[float32](random.New(1), dev, 10_001) }),
		computed("softmax", func(dev *gander.Device) floats { return nn.Softmax(sample(dev, 30, 1000), 1) }),
		computed("a matrix product", func(dev *gander.Device) floats { return linalg.MatMul(sample(dev, 70, 130), sample(dev, 130, 90)) }),
	}
}
