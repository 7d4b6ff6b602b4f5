package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/num"
)

// A benchmark gives the time of one launch with its synchronise, once it has checked the result.
type benchmark struct {
	name string
	// peer names the line of peers.cu to compare with: a twin, or a copy of as many bytes.
	peer string
	// traffic, for a copy, is the bytes that the kernel moves over those that the copy does.
	traffic float64
	run     func(dev *gander.Device) (time.Duration, error)
}

const streamed = 256000 * 256

func benchmarks() []benchmark {
	return []benchmark{
		{"saxpy 2^28", "copy 1073741824", 1.5, saxpyOf(1 << 28)},
		{"saxpy 2^28", "saxpy", 0, saxpyOf(1 << 28)},
		{"saxpy 10^8+7", "copy 400000028", 1.5, saxpyOf(1e8 + 7)},
		{"Mandelbrot 4096²", "mandelbrot 4096", 0, mandelbrotOf(4096, 1000)},
		{"Mandelbrot 3001²", "mandelbrot 3001", 0, mandelbrotOf(3001, 256)},
		{"stencil float64 256³", "stencil64 256", 0, stencilOf[float64](256)},
		{"stencil float32 601³", "stencil32 601", 0, stencilOf[float32](601)},
		{"product 2048³, a*b+c", "product 2048", 0, productOf(2048, roundTwice)},
		{"product 2048³, FMA", "productfma 2048", 0, productOf(2048, num.FMA[float32])},
		{"product 3968³, FMA", "productfma 3968", 0, productOf(3968, num.FMA[float32])},
		{"naive product 2000³", "naive", 0, naiveProductOf(2000)},
		{"n-body 65536", "nbody", 0, nbodyOf(1 << 16)},
		{"5×5 blur 8000²", "blur", 0, blurOf(8000)},
		{"sparse rows 2^23×9", "sparse", 0, sparseOf(1<<23, 9)},
		{"group sums 2^28", "groupsums", 0, groupSumsOf(1 << 28)},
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

func anyMinifloat() minifloat { return minifloat{uint8(rand.Uint32())} }

// random repeats a block whose length is prime, which is far quicker than drawing every element.
func random[T any](n int, draw func() T) []T {
	data := make([]T, min(n, 1000003))
	for i := range data {
		data[i] = draw()
	}
	return slices.Repeat(data, n/len(data)+1)[:n]
}

const repeats = 41

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// measure launches a kernel once, checks a sample of out against want, and then times it.
func measure[T any](dev *gander.Device, out *array.Array[T], want func(i int) T, grid gander.Grid, kernel any, args ...any) (time.Duration, error) {
	defer func() {
		for _, arg := range args {
			if a, ok := arg.(interface{ Free() }); ok {
				a.Free()
			}
		}
	}()
	if err := gander.Launch(dev, grid, kernel, args...); err != nil {
		return 0, err
	}
	got, err := out.Read()
	if err != nil {
		return 0, err
	}
	bits := func(x T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(&x)), unsafe.Sizeof(x)) }
	for k := range 3000 {
		i := [...]int{k / 3, len(got) - 1 - k/3, rand.IntN(len(got))}[k%3]
		if !bytes.Equal(bits(got[i]), bits(want(i))) {
			return 0, fmt.Errorf("element %d is %v, and Go gives %v", i, got[i], want(i))
		}
	}
	times := make([]time.Duration, repeats)
	for i := range times {
		start := time.Now()
		err = errors.Join(err, gander.Launch(dev, grid, kernel, args...), dev.Sync())
		times[i] = time.Since(start)
	}
	return median(times), err
}

func saxpyOf(n int) func(*gander.Device) (time.Duration, error) {
	return func(dev *gander.Device) (time.Duration, error) {
		xs, ys := random(n, rand.Float32), random(n, rand.Float32)
		x, y := array.From(dev, xs), array.From(dev, ys)
		return measure(dev, y, func(i int) float32 { return ys[i] + 3*xs[i] }, gander.Range(n), saxpy, float32(3), x, y)
	}
}

func mandelbrotOf(n int, limit int32) func(*gander.Device) (time.Duration, error) {
	return func(dev *gander.Device) (time.Duration, error) {
		steps, scale := array.Zeros[int32](dev, n, n), 3/float32(n)
		want := func(i int) int32 { return escapeTime(i/n, i%n, scale, limit) }
		return measure(dev, steps, want, gander.Range(n, n), mandelbrot, scale, limit, steps)
	}
}

func stencilOf[T num.Float](n int) func(*gander.Device) (time.Duration, error) {
	return func(dev *gander.Device) (time.Duration, error) {
		us, next := random(n*n*n, number[T]), array.Zeros[T](dev, n, n, n)
		want := func(i int) T {
			z, y, x := i/n/n, i/n%n, i%n
			if min(z, y, x) < 1 || max(z, y, x) >= n-1 {
				return 0
			}
			return diffused(us, z, y, x, n)
		}
		return measure(dev, next, want, gander.Range(n, n, n), stencil[T], n, array.From(dev, us), next)
	}
}

func productOf(n int, mulAdd func(a, b, c float32) float32) func(*gander.Device) (time.Duration, error) {
	return func(dev *gander.Device) (time.Duration, error) {
		as, bs, c := random(n*n, rand.Float32), random(n*n, rand.Float32), array.Zeros[float32](dev, n, n)
		want := func(i int) (sum float32) {
			for k := range n {
				sum = mulAdd(as[i/n*n+k], bs[k*n+i%n], sum)
			}
			return sum
		}
		grid := gander.Range(n/each, n/each).Group(side, side)
		return measure(dev, c, want, grid, product, mulAdd, n, array.From(dev, as), array.From(dev, bs), c)
	}
}

func naiveProductOf(n int) func(*gander.Device) (time.Duration, error) {
	return func(dev *gander.Device) (time.Duration, error) {
		as, bs, c := random(n*n, rand.Float32), random(n*n, rand.Float32), array.Zeros[float32](dev, n, n)
		want := func(i int) float32 { return dot(as, bs, i/n, i%n, n) }
		return measure(dev, c, want, gander.Range(n, n), naiveProduct, n, array.From(dev, as), array.From(dev, bs), c)
	}
}

func nbodyOf(n int) func(*gander.Device) (time.Duration, error) {
	return func(dev *gander.Device) (time.Duration, error) {
		bodies := random(n, func() body { return body{rand.Float32(), rand.Float32(), rand.Float32(), rand.Float32()} })
		out := array.Zeros[body](dev, n)
		return measure(dev, out, func(i int) body { return pull(bodies[i], bodies) }, gander.Range(n), nbody, array.From(dev, bodies), out)
	}
}

func blurOf(n int) func(*gander.Device) (time.Duration, error) {
	return func(dev *gander.Device) (time.Duration, error) {
		weights := [5][5]float32(random(5, func() [5]float32 { return [5]float32(random(5, rand.Float32)) }))
		image, out := random(n*n, rand.Float32), array.Zeros[float32](dev, n, n)
		want := func(i int) float32 { return blurred(image, &weights, i/n, i%n, n) }
		return measure(dev, out, want, gander.Range(n, n), blur, weights, n, array.From(dev, image), out)
	}
}

func sparseOf(n, perRow int) func(*gander.Device) (time.Duration, error) {
	return func(dev *gander.Device) (time.Duration, error) {
		starts, columns := make([]int32, n+1), make([]int32, n*perRow)
		for k := range columns {
			starts[k/perRow+1], columns[k] = int32(k+1), int32((k/perRow+k%perRow*1000)%n)
		}
		values, x, y := random(n*perRow, rand.Float32), random(n, rand.Float32), array.Zeros[float32](dev, n)
		want := func(i int) float32 { return sparseRow(i, starts, columns, values, x) }
		return measure(dev, y, want, gander.Range(n), sparse, array.From(dev, starts), array.From(dev, columns), array.From(dev, values), array.From(dev, x), y)
	}
}

func groupSumsOf(n int) func(*gander.Device) (time.Duration, error) {
	return func(dev *gander.Device) (time.Duration, error) {
		xs, sums := random(n, rand.Int32), array.Zeros[int32](dev, n/1024)
		want := func(i int) (sum int32) {
			for _, v := range xs[1024*i:][:1024] {
				sum += v
			}
			return sum
		}
		return measure(dev, sums, want, gander.Range(n/4), groupSums, array.From(dev, xs), sums)
	}
}

func mapOf[T any](name string, f func(T) T, draw func() T) benchmark {
	peer := fmt.Sprint("copy ", streamed*unsafe.Sizeof(*new(T)))
	return benchmark{name, peer, 1, func(dev *gander.Device) (time.Duration, error) {
		xs, y := random(streamed, draw), array.Zeros[T](dev, streamed)
		return measure(dev, y, func(i int) T { return f(xs[i]) }, gander.Range(streamed), apply[T], f, array.From(dev, xs), y)
	}}
}

func sumOf[T any](name string, f func(T, T) T, draw func() T) benchmark {
	peer := fmt.Sprint("copy ", streamed*unsafe.Sizeof(*new(T)))
	return benchmark{name, peer, 1.5, func(dev *gander.Device) (time.Duration, error) {
		xs, ys, z := random(streamed, draw), random(streamed, draw), array.Zeros[T](dev, streamed)
		want := func(i int) T { return f(xs[i], ys[i]) }
		return measure(dev, z, want, gander.Range(streamed), combine[T], f, array.From(dev, xs), array.From(dev, ys), z)
	}}
}
