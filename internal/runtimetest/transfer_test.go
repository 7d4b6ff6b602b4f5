package runtimetest

import (
	"errors"
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
)

func TestTransfersOfAllSizes(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		for _, n := range []int{0, 1, 16384, 16385, 65537, 262144, 700001, 9<<20 + 3} {
			data := counting(n)
			x := array.From(dev, data)
			clear(data)
			holds(t, x, counting(n)...)
			x.Free()
		}
		// More uploads wait at once than there are stages for them.
		var arrays []*array.Array[int32]
		for i := range 100 {
			arrays = append(arrays, array.From(dev, []int32{int32(i)}))
		}
		for i, x := range arrays {
			holds(t, x, int32(i))
		}
	})
}

func TestCopiesBetweenDevices(t *testing.T) {
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) {
		for _, other := range []*gander.Device{open(t, b.Name), open(t, "go")} {
			const n = 2<<20 + 5
			x := array.From(b.Dev, counting(n))
			there := x.Slice(0, 1, n, 1).To(other)
			ok(t, x.Set(-1, 1))
			holds(t, there.To(b.Dev), counting(n)[1:]...)
			ok(t, gander.Launch(b.Dev, gander.Range(1), divide, x, x))
			fails(t, x.To(other).Err(), byZero)
			fails(t, b.Dev.Sync(), byZero)
		}
	})
}

func pinned(t *testing.T, dev *gander.Device, n int) *array.Pinned[int32] {
	t.Helper()
	p, err := array.NewPinned[int32](dev, n)
	ok(t, err)
	return p
}

func pinnedHolds(t *testing.T, p *array.Pinned[int32], want ...int32) {
	t.Helper()
	ok(t, p.Access(t.Context(), func(got []int32) {
		if !slices.Equal(got, want) {
			t.Errorf("the pinned memory holds %v, want %v", got, want)
		}
	}))
}

func TestPinnedPipeline(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		up, down := newStream(t, dev), newStream(t, dev)
		in, x := pinned(t, dev, 3), array.Zeros[int32](dev, 3)
		var outs []*array.Pinned[int32]
		for round := range int32(5) {
			out := pinned(t, dev, 3)
			ok(t, in.Access(t.Context(), func(data []int32) { copy(data, []int32{round, 1, 2}) }),
				in.Upload(x.On(up)), run(dev, step, round, x), out.Download(x.On(down)))
			outs = append(outs, out)
		}
		for i, out := range outs {
			round := int32(i)
			pinnedHolds(t, out, stepped(round, round), stepped(1, round), stepped(2, round))
			out.Free()
		}
	})
}

func TestPinnedViewsAndMisuse(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		p, x := pinned(t, dev, 4), array.From(dev, []int32{0, 1, 2})
		ok(t, p.Download(array.Add(x, x.Flip(0))), p.Download(x.Slice(0, 0, 2, 1).Flip(0)))
		pinnedHolds(t, p, 1, 0, 2, 0)
		ok(t, p.Upload(x.Flip(0)))
		holds(t, x, 2, 0, 1)

		ok(t, gander.Launch(dev, gander.Range(3), divide, x, x), p.Download(x))
		fails(t, p.Access(t.Context(), func([]int32) { t.Error("spoiled elements were shown") }), byZero)
		fails(t, dev.Sync(), byZero)
		pinnedHolds(t, p, 0, 0, 0, 0)

		fails(t, p.Upload(array.Zeros[int32](dev, 5)), "more than the 4 pinned")
		fails(t, p.Upload(array.Zeros[int32](open(t, "go"), 4)), "pinned for another device")
		ok(t, p.Access(t.Context(), func([]int32) { fails(t, p.Upload(x), "has been lent") }))
		if p.Free(); !errors.Is(p.Upload(x), gander.ErrFreed) {
			t.Error("freed memory was uploaded")
		}
		if _, err := array.NewPinned[int32](dev, 1<<50); !errors.Is(err, gander.ErrOutOfMemory) {
			t.Errorf("pinning 4 PiB gave %v", err)
		}
		_, err := array.NewPinned[string](dev, 1)
		fails(t, err, "cannot hold string")
	})
}
