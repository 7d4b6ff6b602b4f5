package devicetest

import (
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
)

// The kernels here have rounds or items that a GPU's thread does side by side.

func columnOf(src []int32, first, rounds, step, stride int) (h trace) {
	for k := 0; k < rounds; k += step {
		h.note(int(src[first+k*stride] - src[first+(rounds-k)*stride]))
	}
	return h
}

func readColumns(t kernel.Thread, first, rounds, step, stride int, src []int32, dst []trace) {
	dst[t.Index()] = columnOf(src, first+t.Index(), rounds, step, stride)
}

func TestStridesThatAreArguments(t *testing.T) {
	const n, first, rounds = 5, 400, 39
	src := noise[int32](1, 2*first)
	each(t, func(t *testing.T, dev *gander.Device) {
		for _, c := range [][2]int{{1, 7}, {2, -10}, {1, 0}} {
			want := tabulate(n, func(i int) trace { return columnOf(src, first+i, rounds, c[0], c[1]) })
			check(t, dev, gander.Range(n), readColumns, first, rounds, c[0], c[1], in(src), out(want))
		}
	})
}

// countUp lowers the bound of its loop if the two slices are one.
func countUp(_ kernel.Thread, at int, bounds, counts []int) {
	for k := 0; k < bounds[at]; k++ { //nolint:intrange // a range would read the bound once
		counts[0] -= 2
	}
}

func TestBoundsInMemory(t *testing.T) {
	one := gander.Range(1)
	each(t, func(t *testing.T, dev *gander.Device) {
		check(t, dev, one, countUp, 0, in([]int{21}), out([]int{-42}))
		x := upload(t, dev, []int{21})
		launch(t, dev, one, countUp, 0, x, x)
		expect(t, x, []int{7})
		must(t, gander.Launch(dev, one, countUp, 1, x, zeros[int](t, dev, 1)))
		if got := faultOf(t, dev.Sync()).message; got != outOfRange(1, 1) {
			t.Errorf("got the panic %q", got)
		}
	})
}

func addByGroup(t kernel.Thread, skipped int, offsets, dst []int32) {
	if t.Group() != skipped {
		dst[t.Index()] += offsets[t.Group()]
	}
}

func addBesideByGroup(t kernel.Thread, skipped int, offsets, dst []int32) {
	if t.Group() != skipped {
		dst[t.Index()+1] += offsets[t.Group()]
	}
}

func TestItemsOfOneThreadKnowTheirGroups(t *testing.T) {
	const n, skipped = 1001, 3
	offsets := noise[int32](2, n)
	for _, size := range []int{64, 6} {
		want := tabulate(n, func(i int) int32 { return offsets[i/size] * int32(bit(i/size != skipped)) })
		grid := gander.Range(n).Group(size)
		checkEach(t, "aligned", grid, addByGroup, skipped, in(offsets), out(want))
		checkEach(t, "unaligned", grid, addBesideByGroup, skipped, in(offsets), out(slices.Insert(slices.Clone(want), 0, 0)))
	}
}
