package runtimetest

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/random"
)

func record(t *testing.T, dev *gander.Device, f func() error) *gander.Graph {
	t.Helper()
	g, err := dev.Record(f)
	ok(t, err)
	return g
}

func TestReplay(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		x, other := array.From(dev, []int32{0, 1}), array.Zeros[int32](dev, 1)
		g := record(t, dev, func() error {
			done := make(chan error)
			go func() { done <- run(dev, step, 7, other) }()
			ok(t, <-done, run(dev, step, 1, x), run(newStream(t, dev), step, 2, x))
			return nil
		})
		holds(t, x, 0, 1)
		ok(t, g.Replay(), run(newStream(t, dev), step, 5, x), g.Replay())
		holds(t, x, stepped(0, 1, 2, 5, 1, 2), stepped(1, 1, 2, 5, 1, 2))
		holds(t, other, 7)

		twice := record(t, dev, func() error { ok(t, g.Replay(), g.Replay()); return nil })
		g.Free()
		fails(t, g.Replay(), "has been freed")
		ok(t, x.Write([]int32{0, 0}), twice.Replay())
		holds(t, x, slices.Repeat([]int32{stepped(0, 1, 2, 1, 2)}, 2)...)
		ok(t, record(t, dev, func() error { return nil }).Replay())
	})
}

func TestReplayOfArrayOperations(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		const n = 300
		compute := func(x *array.Array[int32]) (scan, total *array.Array[int32]) {
			_ = dev.Scope(func() error {
				offsets := array.From(dev, counting(n))
				sorted := array.Sort(array.Add(x, offsets.Flip(0)))
				scan = array.CumSum(array.Add(sorted, array.Zeros[int32](dev, n)), 0).Keep()
				total = array.Sum(scan).Keep()
				return nil
			})
			return scan, total
		}
		x, in, out := array.Zeros[int32](dev, n), pinned(t, dev, n), pinned(t, dev, 1)
		var scan, total *array.Array[int32]
		g := record(t, dev, func() error {
			ok(t, in.Upload(x))
			scan, total = compute(x)
			return out.Download(total)
		})
		holds(t, total, 0)
		for round := range int32(3) {
			runtime.GC()
			ok(t, in.Access(t.Context(), func(data []int32) { data[17*round] = 1000 * round }), g.Replay())
			wantScan, wantTotal := compute(x)
			want, err := wantScan.Read()
			sum, sumErr := wantTotal.Item()
			ok(t, err, sumErr)
			holds(t, scan, want...)
			holds(t, total, sum)
			pinnedHolds(t, out, sum)
		}
	})
}

func TestGraphReusesItsTemporaries(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		const n, rounds = 1024, 100
		x := array.Zeros[int32](dev, n)
		g := record(t, dev, func() error {
			for range rounds {
				next := array.Add(x, array.Scalar[int32](1)).Eval()
				ok(t, array.Assign(x, next))
				next.Free()
			}
			return nil
		})
		if used := dev.Memory().InUse; used != 2*4*n {
			t.Errorf("%d bytes are in use, want those of two arrays", used)
		}
		ok(t, g.Replay())
		holds(t, x, slices.Repeat([]int32{rounds}, n)...)
		x.Free()
		ok(t, g.Replay())
		if g.Free(); dev.Memory().InUse != 0 {
			t.Errorf("%d bytes are in use after Free", dev.Memory().InUse)
		}
	})
}

func TestPanicsInAGraph(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		one, by := array.From(dev, []int32{1}), array.From(dev, []int32{4})
		apart, out := array.Zeros[int32](dev, 1), array.Zeros[int32](dev, 1)
		var derived *array.Array[int32]
		g := record(t, dev, func() error {
			for range 1100 { // more than one journal holds
				ok(t, gander.Launch(dev, gander.Range(1), divide, one, apart))
			}
			ok(t, gander.Launch(dev, gander.Range(1), divide, by, out))
			derived = array.Add(out, one).Eval()
			return nil
		})
		for range 2 {
			ok(t, by.Write([]int32{4}), g.Replay(), g.Replay())
			holds(t, derived, 4)
			ok(t, dev.Sync(), by.Write([]int32{0}), g.Replay(), g.Replay())
			holds(t, apart, 12)
			fails(t, derived.Err(), byZero)
			fails(t, dev.Sync(), byZero)
		}
	})
}

func TestGraphPrints(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		var printed strings.Builder
		dev.SetOutput(&printed)
		x := array.Zeros[int32](dev, 1)
		g := record(t, dev, func() error { ok(t, run(dev, step, 1, x)); return run(dev, say, 9, x) })
		if ok(t, g.Replay(), g.Replay(), dev.Sync()); printed.String() != "9 1\n9 4\n" {
			t.Errorf("printed %q", printed.String())
		}
	})
}

func TestWhatCannotBeRecorded(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		x := array.From(dev, []int32{1, 2})
		for want, f := range map[string]func(){
			"cannot read an array":            func() { _, _ = x.Read() },
			"whose shape depends on the data": func() { array.Filter(x, func(v int32) bool { return v > 1 }) },
			"cannot wait":                     func() { _ = dev.Sync() },
			"cannot make an event":            func() { dev.Event() },
			"cannot draw new random numbers":  func() { random.Uniform[float32](random.New(1), dev, 2) },
			"cannot begin another recording":  func() { _, _ = dev.Record(func() error { return nil }) },
			"cannot copy from another device": func() { array.Zeros[int32](open(t, "go"), 1).To(dev) },
		} {
			_, err := dev.Record(func() error { f(); return nil })
			fails(t, err, want)
		}
		_, err := dev.Record(nil)
		fails(t, err, "is nil")
		fails(t, new(gander.Graph).Replay(), "did not come from Record")
		holds(t, x, 1, 2)
	})
}

// TestReplayMakesItsArraysAnew has a temporary that is written in parts, and two panics of which only one is told.
func TestReplayMakesItsArraysAnew(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		by, state := array.From(dev, []int32{4}), array.Zeros[int32](dev, 1)
		var joined *array.Array[int32]
		g := record(t, dev, func() error {
			a, b := array.Map(by, twelveOver).Eval(), array.Map(by, twelveOver).Eval()
			joined = array.Concatenate(0, a, b, state)
			return nil
		})
		for range 2 {
			ok(t, by.Write([]int32{0}), g.Replay())
			fails(t, joined.Err(), byZero)
			fails(t, dev.Sync(), byZero)
			ok(t, by.Write([]int32{4}), g.Replay())
			holds(t, joined, 3, 3, 0)
		}

		rewrite := record(t, dev, func() error { return state.Write([]int32{7}) })
		ok(t, gander.Launch(dev, gander.Range(1), divide, state, state), rewrite.Replay())
		holds(t, state, 7)
		fails(t, dev.Sync(), byZero)
	})
}

func twelveOver(x int32) int32 { return 12 / x }

func TestReplayWithLentMemory(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		x, in := array.Zeros[int32](dev, 1), pinned(t, dev, 1)
		g := record(t, dev, func() error { return in.Upload(x) })
		ok(t, in.Access(t.Context(), func(data []int32) {
			data[0] = 5
			fails(t, g.Replay(), "has been lent")
		}), g.Replay())
		holds(t, x, 5)
	})
}
