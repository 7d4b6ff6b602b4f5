package devicetest

import (
	"errors"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
)

//gander:novet as the errors are wanted
func TestBadLaunchesRunNothing(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		x, one := upload(t, dev, []int{5}), gander.Range(1)
		freed := array.From(dev, []int{5})
		freed.Free()
		for name, err := range map[string]error{
			"too few arguments":     gander.Launch(dev, one, step, 1),
			"too many arguments":    gander.Launch(dev, one, step, 1, x, x),
			"another scalar type":   gander.Launch(dev, one, step, int32(1), x),
			"another element type":  gander.Launch(dev, one, step, 1, zeros[int32](t, dev, 2)),
			"a host slice":          gander.Launch(dev, one, step, 1, []int{5}),
			"nil":                   gander.Launch(dev, one, step, nil, x),
			"a nil array":           gander.Launch(dev, one, step, 1, (*array.Array[int])(nil)),
			"a freed array":         gander.Launch(dev, one, step, 1, freed),
			"a nil function":        gander.Launch(dev, one, apply[int, int], (func(int) int)(nil), x, x),
			"no kernel":             gander.Launch(dev, one, nil),
			"not a function":        gander.Launch(dev, one, 7),
			"not a kernel":          gander.Launch(dev, one, double, 1),
			"a negative range":      gander.Launch(dev, gander.Range(-1), step, 1, x),
			"no dimensions":         gander.Launch(dev, gander.Range(), step, 1, x),
			"four dimensions":       gander.Launch(dev, gander.Range(1, 1, 1, 1), step, 1, x),
			"too many items":        gander.Launch(dev, gander.Range(1<<32, 1<<32), step, 1, x),
			"an empty group":        gander.Launch(dev, one.Group(0), step, 1, x),
			"too large a group":     gander.Launch(dev, one.Group(1025), step, 1, x),
			"too large a 2-D group": gander.Launch(dev, gander.Range(1, 1).Group(33, 32), step, 1, x),
			"a group of more axes":  gander.Launch(dev, one.Group(2, 2), step, 1, x),
		} {
			if err == nil {
				t.Errorf("%s: no error", name)
			}
		}
		expect(t, x, []int{5})
	})
}

func grow(t kernel.Thread, x []int) {
	x[t.Index()] = 1
	x[t.Index()] = len(append(x, 1))
}

func TestEveryDeviceRefusesTheSame(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		x := upload(t, dev, []int{5})
		err := gander.Launch(dev, gander.Range(1), grow, x) //gander:novet as the error is wanted
		if _, ok := errors.AsType[*gander.CompileError](err); !ok {
			t.Errorf("got %v, want a refusal", err)
		}
		expect(t, x, []int{5})
	})
}

func TestClosedDevice(t *testing.T) {
	eachBackend(t, func(t *testing.T, b *backend) {
		dev, err := gander.Open(b.Name)
		must(t, err)
		x := array.From(dev, []int{5})
		if gander.Launch(b.Dev, gander.Range(1), step, 1, x) == nil {
			t.Error("a launch took another device's array")
		}
		must(t, gander.Launch(dev, gander.Range(1), step, 1, x))
		must(t, dev.Close())

		_, readErr := x.Read()
		for name, err := range map[string]error{
			"Read":   readErr,
			"Write":  x.Write([]int{6}),
			"Launch": gander.Launch(dev, gander.Range(1), step, 1, x),
			"Zeros":  array.Zeros[int](dev, 1).Err(),
		} {
			if err == nil {
				t.Errorf("%s after Close: no error", name)
			}
		}
		x.Free()
		check(t, b.Dev, gander.Range(1), step, 1, inout([]int{5}, []int{16}))
	})
}

func TestFullDevice(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		if array.Zeros[int](dev, 1<<50).Err() == nil {
			t.Error("allocating 8 PiB gave no error")
		}
		check(t, dev, gander.Range(1), step, 1, inout([]int{5}, []int{16}))
	})
}
