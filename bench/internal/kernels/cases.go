package kernels

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// A preparation makes a case's inputs.
type preparation = func(in *harness.Inputs) harness.Trial

func twins() []harness.Case {
	return []harness.Case{
		{Name: "saxpy 2^28", Prepare: saxpyOf(1 << 28), Bytes: 12 << 28},
		{Name: "Mandelbrot 4096", Prepare: mandelbrotOf(4096, 1000)},
		{Name: "Mandelbrot 3001", Prepare: mandelbrotOf(3001, 256)},
		{Name: "stencil float64 256", Prepare: stencilOf(256, stencil[float64]), Bytes: 16 << 24},
		{Name: "stencil float64 256, unchecked", Prepare: stencilOf(256, uncheckedStencil), Bytes: 16 << 24},
		{Name: "stencil float32 601", Prepare: stencilOf(601, stencil[float32]), Bytes: 8 * 601 * 601 * 601},
		{Name: "product 2048, a*b+c", Prepare: productOf(2048, roundTwice), Flops: 2 << 33},
		{Name: "product 2048, FMA", Prepare: productOf(2048, num.FMA[float32]), Flops: 2 << 33},
		{Name: "product 3968, FMA", Prepare: productOf(3968, num.FMA[float32]), Flops: 2 * 3968 * 3968 * 3968},
		{Name: "naive product 2000", Prepare: naiveProductOf(2000), Flops: 16e9},
		{Name: "n-body 65536", Prepare: nbodyOf(1 << 16)},
		{Name: "5x5 blur 2048", Prepare: blurOf(2048), Bytes: 8 << 22},
		{Name: "5x5 blur 8000", Prepare: blurOf(8000), Bytes: 8 * 8000 * 8000},
		{Name: "sparse rows 2^23x9", Prepare: sparseOf(1<<23, 9), Bytes: 84 << 23},
		{Name: "group sums 2^28", Prepare: groupSumsOf(1 << 28), Bytes: 4 << 28},
	}
}

// streamed is the bytes of each array, so that a launch is as small a part of the time for narrow elements as for wide ones.
const streamed = 256000 * 256 * 4

// streaming gives the kernels of one item an element, which only memory should limit.
func streaming() []harness.Case {
	return []harness.Case{
		{Name: "saxpy 10^8+7", Prepare: saxpyOf(1e8 + 7), Bytes: 12 * (1e8 + 7)},
		mapOf("x+x float32", twice[float32], number[float32]),
		mapOf("x+x Float16", twice[num.Float16], number[num.Float16]),
		mapOf("x+x BFloat16", twice[num.BFloat16], number[num.BFloat16]),
		mapOf("x+x Float8E4M3", twice[num.Float8E4M3], number[num.Float8E4M3]),
		mapOf("x+x Float8E4M3FN", twice[num.Float8E4M3FN], number[num.Float8E4M3FN]),
		mapOf("x+x Float8E5M2", twice[num.Float8E5M2], number[num.Float8E5M2]),
		mapOf("x+x by a user's table", func(x minifloat) minifloat { return x.add(x) }, anyMinifloat),
		sumOf("x+y Float8E4M3", num.Float8E4M3.Add, number[num.Float8E4M3]),
		sumOf("x+y Float8E4M3FN", num.Float8E4M3FN.Add, number[num.Float8E4M3FN]),
		sumOf("x+y by a user's table", minifloat.add, anyMinifloat),
		mapOf("exp float32", num.Exp[float32], number[float32]),
		mapOf("log float32", num.Log[float32], func() float32 { return 100 * rand.Float32() }),
		mapOf("sin float32", num.Sin[float32], number[float32]),
		mapOf("tanh float32", num.Tanh[float32], number[float32]),
	}
}

func number[T num.Real]() T { return num.Convert[T](4 * rand.NormFloat64()) }

func anyBody() body { return body{rand.Float32(), rand.Float32(), rand.Float32(), rand.Float32()} }

func anyMinifloat() minifloat { return minifloat{uint8(rand.Uint32())} }

// drawn repeats a block whose length is prime, which is far quicker than drawing every element.
func drawn[T any](n int, draw func() T) []T {
	data := make([]T, min(n, 1000003))
	for i := range data {
		data[i] = draw()
	}
	return slices.Repeat(data, n/len(data)+1)[:n]
}

// from makes an input.
func from[T any](in *harness.Inputs, data []T) *array.Array[T] {
	return harness.Keep(in, array.From(in.Device, data))
}

// zeros makes an output.
func zeros[T any](in *harness.Inputs, shape ...int) *array.Array[T] {
	return harness.Keep(in, array.Zeros[T](in.Device, shape...))
}

func sameBits[T any](a, b T) bool {
	bits := func(x *T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(x)), unsafe.Sizeof(a)) }
	return bytes.Equal(bits(&a), bits(&b))
}

// calling is the trial of a call whose first run gives out the elements want, in a sample.
func calling[T any](out *array.Array[T], want func(i int) T, call func() error) harness.Trial {
	return harness.InPlace(call, func() error { return harness.Agrees(out.Len(), 128, want, sameBits[T])(out) })
}

// launching is the trial of one launch.
func launching[T any](out *array.Array[T], want func(i int) T, grid gander.Grid, kernel any, args ...any) harness.Trial {
	dev := out.Device()
	return calling(out, want, func() error { return gander.Launch(dev, grid, kernel, args...) })
}

func saxpyOf(n int) preparation {
	return func(in *harness.Inputs) harness.Trial {
		xs, ys := drawn(n, rand.Float32), drawn(n, rand.Float32)
		x, y := from(in, xs), from(in, ys)
		return launching(y, func(i int) float32 { return ys[i] + 3*xs[i] }, gander.Range(n), saxpy, float32(3), x, y)
	}
}

func mandelbrotOf(n int, limit int32) preparation {
	return func(in *harness.Inputs) harness.Trial {
		steps, scale := zeros[int32](in, n, n), 3/float32(n)
		want := func(i int) int32 { return escapeTime(i/n, i%n, scale, limit) }
		return launching(steps, want, gander.Range(n, n), mandelbrot, scale, limit, steps)
	}
}

func stencilOf[T num.Float](n int, step func(kernel.Thread, int, []T, []T)) preparation {
	return func(in *harness.Inputs) harness.Trial {
		us, next := drawn(n*n*n, number[T]), zeros[T](in, n, n, n)
		want := func(i int) T {
			z, y, x := i/n/n, i/n%n, i%n
			if min(z, y, x) < 1 || max(z, y, x) >= n-1 {
				return 0
			}
			return diffused(us, z, y, x, n)
		}
		return launching(next, want, gander.Range(n, n, n), step, n, from(in, us), next)
	}
}

func productOf(n int, mulAdd func(a, b, c float32) float32) preparation {
	return func(in *harness.Inputs) harness.Trial {
		as, bs, c := drawn(n*n, rand.Float32), drawn(n*n, rand.Float32), zeros[float32](in, n, n)
		want := func(i int) (sum float32) {
			for k := range n {
				sum = mulAdd(as[i/n*n+k], bs[k*n+i%n], sum)
			}
			return sum
		}
		grid := gander.Range(n/each, n/each).Group(side, side)
		return launching(c, want, grid, product, mulAdd, n, from(in, as), from(in, bs), c)
	}
}

func naiveProductOf(n int) preparation {
	return func(in *harness.Inputs) harness.Trial {
		as, bs, c := drawn(n*n, rand.Float32), drawn(n*n, rand.Float32), zeros[float32](in, n, n)
		want := func(i int) float32 { return dot(as, bs, i/n, i%n, n) }
		return launching(c, want, gander.Range(n, n), naiveProduct, n, from(in, as), from(in, bs), c)
	}
}

func nbodyOf(n int) preparation {
	return func(in *harness.Inputs) harness.Trial {
		bodies, out := drawn(n, anyBody), zeros[body](in, n)
		return launching(out, func(i int) body { return pull(bodies[i], bodies) }, gander.Range(n), nbody, from(in, bodies), out)
	}
}

func blurOf(n int) preparation {
	return func(in *harness.Inputs) harness.Trial {
		weights := [5][5]float32(drawn(5, func() [5]float32 { return [5]float32(drawn(5, rand.Float32)) }))
		image, out := drawn(n*n, rand.Float32), zeros[float32](in, n, n)
		want := func(i int) float32 { return blurred(image, &weights, i/n, i%n, n) }
		return launching(out, want, gander.Range(n, n), blur, weights, n, from(in, image), out)
	}
}

func sparseOf(n, perRow int) preparation {
	return func(in *harness.Inputs) harness.Trial {
		starts, columns := make([]int32, n+1), make([]int32, n*perRow)
		for k := range columns {
			starts[k/perRow+1], columns[k] = int32(k+1), int32((k/perRow+k%perRow*1000)%n)
		}
		values, x, y := drawn(n*perRow, rand.Float32), drawn(n, rand.Float32), zeros[float32](in, n)
		want := func(i int) float32 { return sparseRow(i, starts, columns, values, x) }
		return launching(y, want, gander.Range(n), sparse, from(in, starts), from(in, columns), from(in, values), from(in, x), y)
	}
}

func groupSumsOf(n int) preparation {
	return func(in *harness.Inputs) harness.Trial {
		xs, sums := drawn(n, rand.Int32), zeros[int32](in, n/1024)
		want := func(i int) (sum int32) {
			for _, v := range xs[1024*i:][:1024] {
				sum += v
			}
			return sum
		}
		return launching(sums, want, gander.Range(n/4), groupSums, from(in, xs), sums)
	}
}

func mapOf[T any](name string, f func(T) T, draw func() T) harness.Case {
	return sizedMapOf(name, streamed/int(unsafe.Sizeof(draw())), f, draw)
}

func sizedMapOf[T any](name string, n int, f func(T) T, draw func() T) harness.Case {
	return harness.Case{Name: name, Bytes: 2 * float64(n) * float64(unsafe.Sizeof(draw())), Prepare: func(in *harness.Inputs) harness.Trial {
		xs, y := drawn(n, draw), zeros[T](in, n)
		return launching(y, func(i int) T { return f(xs[i]) }, gander.Range(n), apply[T], f, from(in, xs), y)
	}}
}

func sumOf[T any](name string, f func(T, T) T, draw func() T) harness.Case {
	n := streamed / int(unsafe.Sizeof(draw()))
	return harness.Case{Name: name, Bytes: 3 * streamed, Prepare: func(in *harness.Inputs) harness.Trial {
		xs, ys, z := drawn(n, draw), drawn(n, draw), zeros[T](in, n)
		want := func(i int) T { return f(xs[i], ys[i]) }
		return launching(z, want, gander.Range(n), combine[T], f, from(in, xs), from(in, ys), z)
	}}
}
