package runtimetest

import (
	"errors"
	"runtime"
	"slices"
	"testing"
	"time"
	"weak"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
)

const mebibyte = 1 << 20

func TestMemoryLimit(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		ok(t, dev.SetMemoryLimit(8*mebibyte))
		held := array.Zeros[byte](dev, 4*mebibyte)
		for i := range 50 {
			ok(t, array.Zeros[byte](newStream(t, dev), mebibyte+i%3*mebibyte).Err())
		}
		err := array.Zeros[byte](dev, 5*mebibyte).Err()
		full, isFull := errors.AsType[*gander.OutOfMemoryError](err)
		if !isFull || !errors.Is(err, gander.ErrOutOfMemory) || full.Wanted != 5*mebibyte || full.InUse != 4*mebibyte || full.Limit != 8*mebibyte {
			t.Fatalf("got %#v", err)
		}
		if m := dev.Memory(); m.Peak > 8*mebibyte || m.Collections == 0 {
			t.Errorf("the statistics are %+v", m)
		}
		held.Free()
		ok(t, array.Zeros[byte](dev, 5*mebibyte).Err(), dev.SetMemoryLimit(0), array.Zeros[byte](dev, 9*mebibyte).Err())
		eventually(t, dev, func(m gander.MemoryStats) bool { return m.InUse == 0 && m.Pooled == 0 && m.Limit == m.Total })
		fails(t, dev.SetMemoryLimit(-1), "negative")
	})
}

// eventually trims until the statistics are as wanted, as cleanups run when the runtime pleases.
func eventually(t *testing.T, dev *gander.Device, wanted func(gander.MemoryStats) bool) {
	t.Helper()
	for range 200 {
		if ok(t, dev.Trim()); wanted(dev.Memory()) {
			return
		}
	}
	t.Fatalf("the statistics stay at %+v", dev.Memory())
}

func TestDroppedDeviceIsCollected(t *testing.T) {
	dropped := func() weak.Pointer[gander.Device] {
		dev, err := gander.Open("interp")
		ok(t, err)
		holds(t, array.Sum(array.From(dev, counting(3))), 3)
		return weak.Make(dev)
	}()
	for tries := 0; dropped.Value() != nil; tries++ {
		if runtime.GC(); tries == 100 {
			t.Fatal("a device that was never closed keeps its memory")
		}
		time.Sleep(time.Millisecond)
	}
}

func TestScopes(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		freed := func(x *array.Array[int32]) bool { return errors.Is(x.Err(), gander.ErrFreed) }
		before := array.From(dev, []int32{1, 2})
		var temporary, inner, kept, others *array.Array[int32]
		failure := errors.New("failure")
		err := dev.Scope(func() error {
			temporary = array.Add(before, before).Eval()
			ok(t, dev.Scope(func() error {
				inner, kept = array.Sum(temporary).Keep(), array.CumSum(temporary, 0).Flip(0).Keep()
				done := make(chan struct{})
				go func() { others = before.Eval(); close(done) }()
				<-done
				return nil
			}))
			holds(t, inner, 6)
			kept.Keep()
			return failure
		})
		if !errors.Is(err, failure) || !freed(temporary) || !freed(inner) {
			t.Errorf("the scope gave %v, and left %v and %v", err, temporary, inner)
		}
		holds(t, array.Add(kept, array.Add(before, others)), 8, 6)

		func() {
			defer func() { _ = recover() }()
			_ = dev.Scope(func() error { temporary = before.Eval(); panic("out") })
		}()
		after := before.Eval()
		if ok(t, dev.Scope(func() error { return nil })); !freed(temporary) || freed(after) {
			t.Error("a scope that panicked did not end")
		}
	})
}

func TestNewArraysShowNoEarlierData(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		const n = 64
		by := array.Zeros[int32](dev, n)
		soil := func() { array.From(dev, slices.Repeat([]int32{77}, n)).Free() }
		soil()
		holds(t, array.Zeros[int32](newStream(t, dev), n), make([]int32, n)...)

		soil()
		unwritten := array.Map(by, func(v int32) int32 { return 1 / v }).Eval()
		fails(t, dev.Sync(), byZero)
		ok(t, gander.Launch(dev, gander.Range(1), fill, int32(5), unwritten))
		holds(t, unwritten, append([]int32{5}, make([]int32, n-1)...)...)

		soil()
		var unreplayed *array.Array[int32]
		record(t, dev, func() error { unreplayed = by.Eval(); return nil })
		holds(t, unreplayed, make([]int32, n)...)
	})
}
