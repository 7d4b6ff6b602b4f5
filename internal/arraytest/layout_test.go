package arraytest

import (
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// eachCompiled leaves out the device go, which has no code of its own for large arrays, and is slow on them.
func eachCompiled(t *testing.T, test func(t *testing.T, dev *gander.Device)) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		if dev.Name() != "go" {
			test(t, dev)
		}
	})
}

func speckle[T num.Integer](i int) T { return T(uint32(i) * 0x9E3779B9 >> 16) }

func checkElements[T comparable](t *testing.T, x array.Expr[T], want func(i int) T) {
	t.Helper()
	data, err := x.Read()
	if err != nil {
		t.Fatal(err)
	}
	for i, got := range data {
		if got != want(i) {
			t.Fatalf("shape %v, element %d: got %v, want %v", x.Shape(), i, got, want(i))
		}
	}
}

// Arrays this long give each thread of a GPU several elements, which it reads as words.
func checkUnaligned[T num.Integer](t *testing.T, dev *gander.Device) {
	const n = 1<<18 + 5
	data := make([]T, n+4)
	for i := range data {
		data[i] = speckle[T](i)
	}
	x := array.From(dev, data)
	for _, start := range []int{1, 2, 3, 4} {
		checkElements(t, array.Sub(x.Slice(0, start, start+n, 1), x.Slice(0, 0, n, 1).Flip(0)), func(i int) T { return data[start+i] - data[n-1-i] })
	}
}

func TestLongUnalignedViews(t *testing.T) {
	eachCompiled(t, func(t *testing.T, dev *gander.Device) {
		checkUnaligned[uint8](t, dev)
		checkUnaligned[int16](t, dev)
	})
}

func TestTilesOfSeveralWidths(t *testing.T) {
	eachCompiled(t, func(t *testing.T, dev *gander.Device) {
		for _, shape := range [][2]int{{96, 160}, {97, 160}, {96, 131}, {300, 12}, {10, 300}} {
			rows, columns := shape[0], shape[1]
			narrow := array.FromFunc(dev, speckle[uint8], columns, rows).Transpose()
			wide := array.FromFunc(dev, speckle[int16], columns, rows).Transpose().Flip(0)
			checkElements(t, array.Map2(narrow, wide, func(a uint8, b int16) int16 { return int16(a) - b }), func(i int) int16 {
				start := i % columns * rows
				return int16(speckle[uint8](start+i/columns)) - speckle[int16](start+rows-1-i/columns)
			})
		}
	})
}

// checkTransposeInto adds a transpose twice to all but some columns at each side.
func checkTransposeInto[T num.Integer](t *testing.T, dev *gander.Device, rows, columns, side int) {
	pitch := columns + 2*side
	dst := array.Zeros[T](dev, rows, pitch)
	for range 2 {
		inner := dst.Slice(1, side, side+columns, 1)
		if err := array.Assign(inner, array.Add(inner, array.FromFunc(dev, speckle[T], columns, rows).Transpose())); err != nil {
			t.Fatal(err)
		}
	}
	checkElements(t, dst, func(i int) T {
		if column := i%pitch - side; column >= 0 && column < columns {
			return 2 * speckle[T](column*rows+i/pitch)
		}
		return 0
	})
}

// Long rows that begin within a sector are written in tiles that lean, and bytes by words where they can be.
func TestTransposeIntoOddRows(t *testing.T) {
	eachCompiled(t, func(t *testing.T, dev *gander.Device) {
		checkTransposeInto[int32](t, dev, 40, 259, 1)
		checkTransposeInto[uint8](t, dev, 35, 100, 4)
		if dev.Name() == "cuda" { // only large arrays of bytes have tiles that are wide enough to lean
			for side := range 5 {
				checkTransposeInto[uint8](t, dev, 1037, 8204, side)
			}
		}
	})
}

func countVisits(t kernel.Thread, visits []int32) {
	row, _ := t.Index2()
	visits[t.Index()] += int32(row) + 1
}

// A GPU counts only 65535 groups along the rows.
func TestTallRange(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		const rows = 70001
		visits := array.Zeros[int32](dev, rows, 2)
		if err := gander.Launch(dev, gander.Range(rows, 2).Group(1, 2), countVisits, visits); err != nil {
			t.Fatal(err)
		}
		checkElements(t, visits, func(i int) int32 { return int32(i/2) + 1 })
	})
}

func TestMapsPast32Bits(t *testing.T) {
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) {
		if b.Name != "cuda" {
			t.Skip("8 GB take too long on the host")
		}
		const rows, columns = 1<<16 + 1, 1<<16 + 16
		at := func(i int) uint8 { return uint8(i + i>>13 + i>>32) }
		x := array.FromFunc(b.Dev, at, rows, columns)
		defer x.Free()
		for _, view := range []*array.Array[uint8]{x.Flip(0), x.Transpose(), x.Slice(1, 1, columns, 1)} {
			copied := view.Eval()
			for _, row := range []int{0, view.Shape()[0] - 1} {
				got, err := copied.Index(0, row).Read()
				want, _ := view.Index(0, row).Read()
				if err != nil || !slices.Equal(got, want) {
					t.Errorf("strides %v: row %d differs: %v", view.Strides(), row, err)
				}
			}
			copied.Free()
		}
		checkElements(t, x.Index(0, rows-1), func(i int) uint8 { return at((rows-1)*columns + i) })
	})
}
