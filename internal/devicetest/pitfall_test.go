package devicetest

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// This file holds cases that other GPU compilers have got wrong. The topic files cover their kinds.

func TestScalarPitfalls(t *testing.T) {
	gives(t, "signed division", []twin[int32]{{-7, 2}, {math.MinInt32, -1}}, []twin[int32]{{-3, -1}, {math.MinInt32, 0}},
		func(p twin[int32]) twin[int32] { return twin[int32]{p.a / p.b, p.a % p.b} })
	gives(t, "shifts past the width", []twin[int64]{{5, 64}, {-5, 64}}, []int64{0, -1},
		func(p twin[int64]) int64 { return p.a >> p.b })
	gives(t, "subnormal quotient", []float32{0x1p-126}, []float32{0x1p-127}, func(a float32) float32 { return a / 2 })
	gives(t, "large complex quotient", []twin[complex64]{{0x3p100 + 0x4p100i, 0x1p100i}}, []complex64{4 - 3i},
		func(p twin[complex64]) complex64 { return p.a / p.b })
	gives(t, "complex sine", []complex128{complex(0, inf), complex(inf, 0)}, []complex128{complex(0, inf), complex(nan, 0)},
		func(z complex128) complex128 { return cmplx.Sin(z) })
	agree(t, "constant operands", []int32{0}, func(zero int32) pair[[5]int64, complex64] {
		a, b, least, count := int32(-7), int32(2), int32(math.MinInt32), 64
		z, w := complex64(0x3p100+0x4p100i), complex64(0x1p100i)
		return pair[[5]int64, complex64]{[...]int64{int64(a/b + zero), int64(a % b), int64(least / (b - 3)), 5 >> count, -5 >> count}, z / w}
	})
	t.Run("no fusing", func(t *testing.T) {
		needReferenceGo(t)
		gives(t, "float32", []float32{1 + 0x1p-12}, []float32{0}, func(a float32) float32 { return a*a - (1 + 0x1p-11) })
		gives(t, "float64", []float64{1 + 0x1p-27}, []float64{0}, func(a float64) float64 { return a*a - (1 + 0x1p-26) })
	})
}

//gander:fastmath
func relaxedMax(a, b float64) float64 { return max(a, b) }

//gander:fastmath
func relaxedSoftmax(t kernel.Thread, x []float64) {
	v := x[t.Index()]
	weight := math.Exp(v - kernel.GroupReduce(t, v, relaxedMax))
	x[t.Index()] = weight / kernel.GroupReduce(t, weight, plus)
}

func TestFastMathPitfalls(t *testing.T) {
	checkEach(t, "max", gander.Range(2), accumulate[float64], relaxedMax, in([]float64{1, -2}), inout([]float64{-1, 3}, []float64{1, 3}))
	checkEach(t, "softmax", gander.Range(1), relaxedSoftmax, inout([]float64{0.5}, []float64{1}))
}

// A logByte is a user's 8-bit float, which decodes through a table.
type logByte struct{ bits uint8 }

var logBytes = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(math.Ldexp(1+float64(i%8)/8, i/8-16))
	}
	return table
}()

func (x logByte) value() float32 { return logBytes[x.bits] }

func everyByte[T any](fromBits func(uint8) T) []T {
	return tabulate(256, func(i int) T { return fromBits(uint8(i)) })
}

func testToBFloat16[T num.SmallFloat](t *testing.T, values []T, exact func(T) float64) {
	// Every 8-bit float is a BFloat16, whose bits are the top half of a float32's.
	want := mapped(values, func(x T) num.BFloat16 {
		return num.BFloat16FromBits(uint16(math.Float32bits(float32(exact(x))) >> 16))
	})
	gives(t, nameOf[T]()+" to BFloat16", values, want, num.Convert[num.BFloat16, T])
}

func TestSmallFloatPitfalls(t *testing.T) {
	gives(t, "BFloat16 to float32", mapped([]uint16{0x3fc0, 0xc120, 1}, num.BFloat16FromBits), []float32{1.5, -10, 0x1p-133},
		func(x num.BFloat16) float32 { return num.Convert[float32](x) })
	gives(t, "infinity to E5M2", mapped([]uint16{0x7c00, 0xfc00}, num.Float16FromBits), []uint8{0x7c, 0xfc},
		func(x num.Float16) uint8 { return num.Convert[num.Float8E5M2](x).Bits() })
	testToBFloat16(t, everyByte(num.Float8E4M3FromBits), num.Float8E4M3.Float64)
	testToBFloat16(t, everyByte(num.Float8E4M3FNFromBits), num.Float8E4M3FN.Float64)
	testToBFloat16(t, everyByte(num.Float8E5M2FromBits), num.Float8E5M2.Float64)
	agree(t, "a user's own", noise[logByte](1, manyItems), func(x logByte) float32 { return x.value() + x.value() })

	halves := square(mapped([]uint16{0, 0x8000, 1, 0x83ff, 0x3c00, 0xc500, 0x7c00, 0xfc00, 0x7e00, 0xfc01}, num.Float16FromBits))
	want := mapped(halves, func(p twin[num.Float16]) twin[float64] {
		return twin[float64]{min(p.a.Float64(), p.b.Float64()), max(p.a.Float64(), p.b.Float64())}
	})
	gives(t, "Float16 min and max", halves, want, func(p twin[num.Float16]) twin[float64] {
		return twin[float64]{p.a.Min(p.b).Float64(), p.a.Max(p.b).Float64()}
	})
}

func choose[T any](t kernel.Thread, mask []bool, a, b T, dst []T) {
	v := b
	if mask[t.Index()] {
		v = a
	}
	dst[t.Index()] = v
}

type (
	column struct {
		levels   int
		coupling complex128
		wet      []bool
	}
	columnArg struct {
		levels   int
		coupling complex128
		wet      *array.Array[bool]
	}
)

// solve runs the Thomas algorithm on system k, whose diagonal depends on the mask.
func (c column) solve(k int, rhs []complex128) {
	var upper [8]complex128
	x := rhs[k*c.levels:][:c.levels]
	for i := range x {
		pivot := 3 - 1i
		if c.wet[k*c.levels+i] {
			pivot = 5 + 2i
		}
		if i > 0 {
			pivot -= c.coupling * upper[i-1]
			x[i] -= c.coupling * x[i-1]
		}
		upper[i], x[i] = c.coupling/pivot, x[i]/pivot
	}
	for i := len(x) - 2; i >= 0; i-- {
		x[i] -= upper[i] * x[i+1]
	}
}

func solveColumns(t kernel.Thread, c column, rhs []complex128) { c.solve(t.Index(), rhs) }

func testChoose[T any](t *testing.T, a, b T) {
	mask := []bool{true, false, false, true, true, true, false, true}
	want := mapped(mask, func(m bool) T { return [...]T{b, a}[bit(m)] })
	checkEach(t, nameOf[T](), gander.Range(8).Group(4), choose[T], in(mask), a, b, out(want))
}

func TestChoosingByAMask(t *testing.T) {
	testChoose(t, 1+2i, -3-4i)
	testChoose[complex64](t, 1+2i, -3-4i)
	testChoose(t, padded{b: true, z: 1i}, padded{h: -1, f: 2})
	t.Run("in a tridiagonal solve", func(t *testing.T) {
		needReferenceGo(t)
		c := column{5, 1 - 0.5i, tabulate(40, func(i int) bool { return i%3 == 0 })}
		rhs := tabulate(40, func(i int) complex128 { return complex(float64(i), 1) })
		want := slices.Clone(rhs)
		for k := range 8 {
			c.solve(k, want)
		}
		each(t, func(t *testing.T, dev *gander.Device) {
			check(t, dev, gander.Range(8).Group(4), solveColumns, columnArg{c.levels, c.coupling, upload(t, dev, c.wet)}, inout(rhs, want))
		})
	})
}

type layout struct{ shape, strides [4]int }

func (l layout) offset(i int) (offset int) {
	for axis := len(l.shape) - 1; axis >= 0; axis-- {
		offset += i % l.shape[axis] * l.strides[axis]
		i /= l.shape[axis]
	}
	return offset
}

func mapStrided(t kernel.Thread, f func(complex64) complex64, from, to layout, src, dst []complex64) {
	dst[to.offset(t.Index())] = f(src[from.offset(t.Index())])
}

func TestStridedMap(t *testing.T) {
	shape := [...]int{3, 4, 5, 6}
	from, to := layout{shape, [...]int{1, 90, 3, 15}}, layout{shape, [...]int{20, 1, 4, 60}}
	src := tabulate(360, func(i int) complex64 { return complex(float32(i), float32(i%7)) })
	for name, f := range map[string]func(complex64) complex64{
		"identity":     func(z complex64) complex64 { return z },
		"library":      num.Conj[complex64],
		"hand-written": func(z complex64) complex64 { return complex(real(z), -imag(z)) },
	} {
		want := make([]complex64, len(src))
		for i := range src {
			want[to.offset(i)] = f(src[from.offset(i)])
		}
		checkEach(t, name, gander.Range(len(src)), mapStrided, f, from, to, in(src), out(want))
	}
}

type seven struct{ a, b, c, d, e, f, g float32 }

func threeSevens(x float32) (seven, seven, seven) {
	return seven{x, 1, 2, 3, 4, 5, -x}, seven{d: x + 1}, seven{a: 7, g: x * 2}
}

func TestThreeStructsOfSeven(t *testing.T) {
	agree(t, "returned", floats[float32](), func(x float32) (r [3]seven) {
		r[bit(x > 0)], r[bit(x <= 0)], r[2] = threeSevens(x)
		return r
	})
}

// rankSort sorts, stably, as many values as there are items, in one group.
func rankSort(t kernel.Thread, bits []uint32) {
	keys := kernel.Shared[float32](t, 256)
	own := math.Float32frombits(bits[t.Local()])
	keys[t.Local()] = own
	t.Barrier()
	rank := 0
	for i, key := range keys[:len(bits)] {
		rank += bit(cmp.Or(cmp.Compare(key, own), i-t.Local()) < 0)
	}
	bits[rank] = math.Float32bits(own)
}

func TestSortThroughSharedMemory(t *testing.T) {
	nans := []float32{2, math.Float32frombits(0x7fc00000), 1, math.Float32frombits(0xffc00000)}
	for name, values := range map[string][]float32{
		"six":         {5, 3, 9, -1, 3, 0},
		"NaNs":        nans,
		"NaNs in 200": slices.Concat(nans, tabulate(196, func(i int) float32 { return float32(i * 37 % 50) })),
	} {
		want := slices.SortedStableFunc(slices.Values(values), cmp.Compare)
		checkEach(t, name, gander.Range(len(values)).Group(256), rankSort, inout(mapped(values, math.Float32bits), mapped(want, math.Float32bits)))
	}
}

func histogram(t kernel.Thread, values []uint8, counts []int32) {
	bins := kernel.Shared[int32](t, 16)
	kernel.AtomicAdd(&bins[values[t.Index()]], 1)
	t.Barrier()
	if t.Local() < len(bins) {
		kernel.AtomicAdd(&counts[t.Local()], bins[t.Local()])
	}
}

func addEach(t kernel.Thread, amounts, cells []int16) {
	kernel.AtomicAdd(&cells[t.Index()], amounts[t.Index()])
}

func TestAtomicPitfalls(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		for run := range 10 {
			grid := gander.Range(1024).Group(256 << (run % 3))
			check(t, dev, grid, histogram, in(slices.Repeat([]uint8{3}, 1024)), out([]int32{3: 1024, 15: 0}))
		}
		check(t, dev, gander.Range(2), addEach, in([]int16{-5, -7}), inout([]int16{1, 2}, []int16{-4, -5}))
	})
}
