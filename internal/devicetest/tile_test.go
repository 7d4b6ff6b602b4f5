package devicetest

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

const (
	tilePitch    = 24
	tileElements = 20 * tilePitch
)

// tileLayout says where subgroup s finds the factors: the left begins at s*start and the right 8 further on.
type tileLayout struct{ start, rowStride, columnStride int }

func tilesByRows() tileLayout    { return tileLayout{16, tilePitch, 1} }
func tilesByColumns() tileLayout { return tileLayout{16, 1, tilePitch} }
func tilesAskew() tileLayout     { return tileLayout{3, tilePitch, 1} }

// tileProduct gives each subgroup a·b + c, where c counts its own elements.
func tileProduct[T kernel.Half](t kernel.Thread, l tileLayout, data []T, out []float32) {
	data = data[t.Subgroup()*l.start:]
	var c kernel.SumTile
	c.Each(t, func(row, column int, sum *float32) { *sum = float32(16*row + column) })
	c = kernel.MultiplyAdd(t, kernel.LoadLeft(t, data, l.rowStride, l.columnStride), kernel.LoadRight(t, data[8:], l.rowStride, l.columnStride), c)
	c.Runs(t, func(row, column int, run [4]float32) { copy(out[256*t.Subgroup()+16*row+column:], run[:]) })
}

func sharedTileProduct[T kernel.Half](t kernel.Thread, layout func() tileLayout, data []T, out []float32) {
	staged := kernel.Shared[T](t, tileElements)
	if first := 8 * t.Local(); first < tileElements {
		for i := range 8 {
			kernel.StoreAsync(&staged[first+i], data[first+i])
		}
	}
	t.AwaitStores(0)
	t.Barrier()
	tileProduct(t, layout(), staged, out)
}

// testTiles takes small integers, whose products are exact everywhere.
func testTiles[T kernel.Half](t *testing.T, layouts ...func() tileLayout) {
	values := mapped(noise[int8](3, tileElements), func(x int8) float32 { return float32(x / 8) })
	each(t, func(t *testing.T, dev *gander.Device) {
		data := array.From(dev, mapped(values, num.Convert[T, float32]))
		check := func(l tileLayout, product, layout any) {
			out := array.Zeros[float32](dev, 512)
			if err := gander.Launch(dev, gander.Range(64).Group(64), product, layout, data, out); err != nil {
				t.Fatal(err)
			}
			want := tabulate(512, func(i int) float32 {
				sum, start := float32(i%256), i/256*l.start
				for k := range 16 {
					sum += values[start+i/16%16*l.rowStride+k*l.columnStride] * values[start+8+k*l.rowStride+i%16*l.columnStride]
				}
				return sum
			})
			if got, err := out.Read(); err != nil || !slices.Equal(got, want) {
				t.Errorf("%+v: got %v, %v; want %v", l, got, err, want)
			}
		}
		for _, layout := range layouts {
			check(layout(), sharedTileProduct[T], layout)
		}
		check(tileLayout{1, 3, 7}, tileProduct[T], tileLayout{1, 3, 7})
	})
}

func TestTiles(t *testing.T) {
	t.Run("Float16", func(t *testing.T) { testTiles[num.Float16](t, tilesByRows, tilesByColumns, tilesAskew) })
	t.Run("BFloat16", func(t *testing.T) { testTiles[num.BFloat16](t, tilesByRows) })
}

// TestTileError holds a product of numbers of very different sizes to the bound in the comment of MultiplyAdd.
func TestTileError(t *testing.T) {
	values := mapped(noise[uint16](5, tileElements), func(bits uint16) num.Float16 { return num.Float16FromBits(bits&^0x7c00 | (bits>>10%16+8)<<10) })
	each(t, func(t *testing.T, dev *gander.Device) {
		out := array.Zeros[float32](dev, 512)
		if err := gander.Launch(dev, gander.Range(64).Group(64), sharedTileProduct[num.Float16], tilesByRows, array.From(dev, values), out); err != nil {
			t.Fatal(err)
		}
		got, err := out.Read()
		if err != nil {
			t.Fatal(err)
		}
		for i, x := range got[:256] {
			sum, size := float64(i), float64(i)
			for k := range 16 {
				term := values[i/16*tilePitch+k].Float64() * values[8+k*tilePitch+i%16].Float64()
				sum, size = sum+term, size+math.Abs(term)
			}
			if !(math.Abs(float64(x)-sum) <= 0x1p-18*size) {
				t.Errorf("element %d is %v, want %v", i, x, sum)
			}
		}
	})
}

func tileOfSomeLanes(t kernel.Thread, l tileLayout, data []num.Float16, out []float32) {
	if t.Lane() != 5 {
		tileProduct(t, l, data, out)
	}
}

func TestTilePanics(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		data, product := array.Zeros[num.Float16](dev, tileElements), tileProduct[num.Float16]
		for _, c := range []struct {
			items  int
			kernel any
			layout tileLayout
			want   string
		}{
			{31, product, tilesByRows(), "needs all 32 lanes"},
			{32, tileOfSomeLanes, tilesByRows(), "needs all 32 lanes"},
			{32, product, tileLayout{0, 32, 1}, "index out of range [495]"},
			{32, product, tileLayout{0, 2, -1}, "stride is negative"},
		} {
			if err := gander.Launch(dev, gander.Range(c.items).Group(32), c.kernel, c.layout, data, array.Zeros[float32](dev, 256)); err != nil {
				t.Fatal(err)
			}
			if got := faultOf(t, dev.Sync()); !strings.Contains(got.message, c.want) || got.file != "tile_test.go" {
				t.Errorf("got %+v, want a panic here with %q", got, c.want)
			}
		}
	})
}

// relay passes blocks through three buffers, two rounds ahead, and has each item read its neighbour's element.
func relay[T any](t kernel.Thread, src, dst []T) {
	const buffers = 3
	staged, rounds := kernel.Shared[T](t, buffers*64), len(src)/64
	for round := 1 - buffers; round < rounds; round++ {
		t.AwaitStores(buffers - 2)
		t.Barrier()
		if ahead := round + buffers - 1; ahead < rounds {
			kernel.StoreAsync(&staged[ahead%buffers*64+t.Local()], src[ahead*64+t.Local()])
		}
		if round >= 0 {
			dst[round*64+t.Local()^33] = staged[round%buffers*64+t.Local()^33]
		}
	}
}

func testRelay[T comparable](t *testing.T) {
	src := noise[T](4, 7*64)
	each(t, func(t *testing.T, dev *gander.Device) {
		dst := array.Zeros[T](dev, len(src))
		if err := gander.Launch(dev, gander.Range(64).Group(64), relay[T], array.From(dev, src), dst); err != nil {
			t.Fatal(err)
		}
		if got, err := dst.Read(); err != nil || !slices.Equal(got, src) {
			t.Errorf("got %v, %v; want %v", got, err, src)
		}
	})
}

func TestStoreAsync(t *testing.T) {
	t.Run("byte", testRelay[uint8])
	t.Run("word", testRelay[int32])
	t.Run("vector", testRelay[[2]uint64])
	t.Run("large", testRelay[[70]uint16])
}
