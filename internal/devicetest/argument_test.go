package devicetest

import (
	"math"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// echo has narrow arguments around v, so that a mistake in v's size or alignment shows.
func echo[T any](t kernel.Thread, before uint8, v T, after int16, dst []T, others []int16) {
	dst[t.Index()] = v
	others[0], others[1] = int16(before), after
}

func testEcho[T any](t *testing.T, values ...T) {
	for _, v := range values {
		checkEach(t, nameOf[T](), gander.Range(1), echo[T], uint8(200), v, int16(-3), out([]T{v}), out([]int16{200, -3}))
	}
}

func TestArgumentsArriveUnchanged(t *testing.T) {
	testEcho(t, true, false)
	testEcho[int8](t, -128)
	testEcho[uint16](t, 65535)
	testEcho[level](t, -2)
	testEcho[int32](t, math.MinInt32)
	testEcho(t, 0, 1, -1, 1<<31, 1<<40, math.MinInt)
	testEcho[uint64](t, math.MaxUint64)
	testEcho[float32](t, 0x1p-149, float32(negZero))
	testEcho(t, math.Pi)
	testEcho[complex64](t, 1-2i)
	testEcho(t, 3+4i)
	testEcho(t, num.Float16FromBits(0xc001))
	testEcho(t, pair[int64, complex128]{-1, 2 + 3i})
	testEcho(t, struct {
		a bool
		b int16
		c float64
		d bool
	}{true, -300, 0.1, true})
	testEcho(t, [3]uint8{1, 2, 3})
	testEcho(t, [2]particle{1: {vecOf(3), vecOf(4), [3]uint8{5, 6, 7}, true}})
	testEcho(t, pair[struct{}, pair[int32, [0]int64]]{b: pair[int32, [0]int64]{a: 9}})
	testEcho(t, ramp(3)) // larger than the 4 KiB that some drivers take
}

func scribble(t kernel.Thread, table [5]int, v vec, n int, dst []int) {
	i := t.Index()
	table[i%5] += i
	v.scale(int32(i))
	n += i
	dst[i] = table[2] + int(v.y) + n
}

func TestEachItemHasItsOwnArguments(t *testing.T) {
	want := tabulate(100, func(i int) int { return 30 + i*bit(i%5 == 2) + 2*i + 7 + i })
	checkEach(t, "written", gander.Range(100), scribble, [5]int{10, 20, 30, 40, 50}, vec{y: 2}, 7, out(want))
}

type (
	matrix struct {
		transposed bool
		data       []float32
		columns    int
	}
	matrixArg struct {
		transposed bool
		data       *array.Array[float32]
		columns    int
	}
	planes struct {
		channels [2]matrix
		sums     []float32
	}
	planesArg struct {
		channels [2]matrixArg
		sums     *array.Array[float32]
	}
)

func (m matrix) at(y, x int) float32 {
	if m.transposed {
		y, x = x, y
	}
	return m.data[y*m.columns+x]
}

func addChannels(t kernel.Thread, p planes) {
	for _, m := range p.channels {
		p.sums[t.Index()] += m.at(t.Index2())
	}
}

func scatterRows(t kernel.Thread, rows [3][]int) {
	row := rows[t.Index()]
	for i := range row {
		row[i] = 10*len(row) + cap(row[i:])
	}
}

func TestSlicesInsideArguments(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		a, b := upload(t, dev, []float32{1, 2, 3, 4, 5, 6}), upload(t, dev, []float32{10, 20, 30, 40, 50, 60})
		sums := zeros[float32](t, dev, 2, 3)
		launch(t, dev, gander.Range(2, 3), addChannels, planesArg{[...]matrixArg{{false, a, 3}, {true, b, 2}}, sums})
		expect(t, sums, []float32{11, 32, 53, 24, 45, 66})

		rows := [...]*array.Array[int]{zeros[int](t, dev, 2), zeros[int](t, dev, 0), zeros[int](t, dev, 3)}
		launch(t, dev, gander.Range(3), scatterRows, rows)
		expect(t, rows[0], []int{22, 21})
		expect(t, rows[2], []int{33, 32, 31})
	})
}

func TestFunctionArguments(t *testing.T) {
	xs := []int{1, 2, 3}
	grid := gander.Range(len(xs))
	// The kernel is the same each time, so a cache that ignores the function would show.
	checkEach(t, "named", grid, apply[int, int], double, in(xs), out([]int{2, 4, 6}))
	checkEach(t, "another", grid, apply[int, int], negate, in(xs), out([]int{-1, -2, -3}))
	checkEach(t, "literal", grid, apply[int, int], func(x int) int { return x * x }, in(xs), out([]int{1, 4, 9}))
	checkEach(t, "generic", grid, apply[int, int], halve[int], in(xs), out([]int{0, 1, 1}))
	checkEach(t, "method", grid, apply[tile, int], tile.area, in([]tile{1, 2, 3}), out([]int{1, 4, 9}))
	checkEach(t, "a literal as the kernel", grid, func(t kernel.Thread, f, g func(int) int, dst []int) {
		dst[t.Index()] = f(1 + g(t.Index()))
	}, double, negate, out([]int{2, 0, -2}))
}
