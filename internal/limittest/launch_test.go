package limittest

import (
	"embed"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/kernel"
)

//go:embed *.go
var files embed.FS

func init() { gander.Register(files) }

func refused(t *testing.T, what string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 300 {
		t.Errorf("%s gave %.400v, want %s", what, err, want)
	}
}

func first(t *testing.T, what string, x array.Expr[byte], launched error, want byte) {
	t.Helper()
	if got, err := x.Read(); launched != nil || err != nil || got[0] != want {
		t.Errorf("%s gave %v, %v and %v, want %d", what, launched, err, got, want)
	}
}

func ones(n int) []int { return slices.Repeat([]int{1}, n) }

func TestAxes(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		x := array.From(dev, []byte{1, 2, 3, 4}, append(ones(62), 2, 2)...)
		first(t, "64 axes", array.Sum(x.Transpose(), 0), nil, 3)
		for _, n := range []int{65, 1_000_000} {
			for what, a := range map[string]*array.Array[byte]{
				"Zeros":     array.Zeros[byte](dev, ones(n)...),
				"Full":      array.Full[byte](dev, 1, ones(n)...),
				"Reshape":   x.Reshape(append(ones(n), 4)...),
				"Broadcast": x.Broadcast(append(ones(n), 2, 2)...),
				"Unsqueeze": x.Unsqueeze(0),
				"Stack":     array.Stack[byte](0, x, x),
			} {
				refused(t, what, a.Err(), "an array has at most 64")
			}
		}
		set := func(_ kernel.Thread, v array.View[byte]) { v.Set(7, 0, 0, 0, 0, 0, 0, 0, 0) }
		y := array.Zeros[byte](dev, ones(8)...)
		first(t, "a View of 8 axes", y, gander.Launch(dev, gander.Range(1), set, y), 7)
		refused(t, "a View of 9", gander.Launch(dev, gander.Range(1), set, y.Unsqueeze(0)), "a View has at most 8")
		refused(t, "a range of 4", gander.Launch(dev, gander.Range(ones(4)...), set, y), "3")
	})
}

func TestArguments(t *testing.T) {
	const room = 16<<10 - 24 // beside a slice
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		out, one := array.Zeros[byte](dev, 1), gander.Range(1)
		fits := func(t kernel.Thread, out []byte, v [room]byte) { out[0] = v[room-1-t.Index()] }
		first(t, "16 KiB", out, gander.Launch(dev, one, fits, out, [room]byte{room - 1: 9}), 9)
		refused(t, "a byte more", gander.Launch(dev, one, func(kernel.Thread, []byte, [room + 1]byte) {}, out, [room + 1]byte{}), "at most 16384 fit a launch") //gander:novet as the error is wanted
		refused(t, "256 MiB", gander.Launch(dev, one, func(kernel.Thread, [1 << 26]int32) {}, nil), "at most 16384 fit a launch")                               //gander:novet as the error is wanted
	})
}

func shares(t kernel.Thread, out []byte, n int) {
	memory := kernel.Shared[byte](t, n)
	memory[n-1] = 5
	t.Barrier()
	out[0] = memory[n-1] + memory[0]
}

func TestSharedMemory(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		out, most := array.Zeros[byte](dev, 1), int((*core.Device)(dev).Info().MaxShared)
		launch := func(n int) error { return gander.Launch(dev, gander.Range(1).Group(1), shares, out, n) }
		first(t, "all there is", out, launch(most), 5)
		refused(t, "a byte more", launch(most+1), "bytes of shared memory a group, and device")
		for _, n := range []int{1 << 40, 1<<63 - 1, -1} {
			refused(t, "far more", launch(n), "shared memory")
		}
	})
}

// An expression has no limit: it is cut into kernels, whose code is shared where they are alike.
func TestLongExpression(t *testing.T) {
	dev, err := gander.Open("")
	if err != nil {
		t.Fatal(err)
	}
	const steps = 100_001
	x := array.Full[byte](dev, 1, 1)
	e := array.Expr[byte](x)
	for range steps - 1 {
		e = array.Add(e, x)
	}
	first(t, "a long sum", e, nil, steps%256)
	e = x
	for range 1000 { // as a tree it would have 2^1000 nodes
		e = array.Mul(e, e)
	}
	first(t, "repeated squaring", e, nil, 1)
	if err := dev.Close(); err != nil {
		t.Error(err)
	}
}
