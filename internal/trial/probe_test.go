package trial_test

import (
	"embed"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	_ "github.com/gander-gpu/gander/internal/device/opencl/opencltest" // the devices "interp" and "interp-spirv"
	"github.com/gander-gpu/gander/internal/interp"
	"github.com/gander-gpu/gander/internal/trial"
	"github.com/gander-gpu/gander/kernel"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

type shape interface{ area() int32 }

type square int32

func (s square) area() int32 { return int32(s * s) }

type box struct{ sides [9]int32 }

func (b *box) area() int32 { return b.sides[0] * b.sides[8] }

var primes = [...]int32{2, 3, 5, 7}

func language(t kernel.Thread, x []int32) {
	v := x[t.Index()]
	var s shape = square(v)
	if v%3 == 0 {
		s = &box{[9]int32{0: v, 8: primes[v&3]}}
	}
	var kept [2]*int32
	for i := range kept {
		own := v + int32(i)
		kept[i] = &own
	}
	add := func(n int32) { v += n }
	for p := range slices.Values(x[t.Index():][:1]) {
		add(p + *kept[0]**kept[1])
	}
	kernel.Printf(t, "%s %d\n", "area", s.area())
	x[t.Index()] = v
}

func stream(t kernel.Thread, x []int32) { x[t.Index()] *= 3 }

func rows(t kernel.Thread, x []int32) {
	if y, column := t.Index2(); column == 0 {
		for i := 1; i < len(x)/5; i++ {
			x[y*14] += x[y*14+i]
		}
	}
}

func together(t kernel.Thread, x []int32) {
	tile := kernel.Shared[int32](t, t.GroupSize())
	if tile[t.Local()] += x[t.Index()]; t.Local()%5 == 4 {
		return
	}
	t.Barrier()
	x[t.Index()] = kernel.ShuffleUp(t, tile[t.GroupSize()-1-t.Local()], 1)
}

func divide(t kernel.Thread, x []int32) { x[t.Index()] /= x[t.Index()] - 40 }

func spin(t kernel.Thread, x []int32) {
	for x[1] > 0 {
		x[0]++
	}
}

func ramp() []int32 {
	x := make([]int32, 70)
	for i := range x {
		x[i] = int32(i)
	}
	return x
}

func launch(t *testing.T, grid gander.Grid, kernel any) *trial.Case {
	l, err := trial.NewLaunch(grid, kernel, []any{ramp()})
	if err != nil {
		t.Fatal(err)
	}
	return &trial.Case{Compute: l.Run}
}

func triangle(n int) int32 {
	if n <= 0 {
		return 0
	}
	return int32(n) + triangle(n-1)
}

// lingers keeps a variable of a late round, long after the interpreter's first stack is used up.
func lingers(t kernel.Thread, x []int32) {
	kept := &x[t.Index()]
	for i := range x {
		var row [128]int32
		if row[i] = triangle(i % 4); i == 50+t.Index() {
			kept = &row[i]
		}
	}
	x[t.Index()] = *kept
}

func with(t *testing.T, name string, use func(*gander.Device)) {
	if err := trial.With(name, use); err != nil {
		t.Fatal(err)
	}
}

// The pass at fault can be found only if a right kernel gives Go's answer after each of them.
func TestEveryStageAgreesWithGo(t *testing.T) {
	flipped := &trial.Case{Compute: func(dev *gander.Device) ([]trial.Array, error) {
		data, err := array.From(dev, ramp(), 7, 10).Flip(1).Read()
		return []trial.Array{{Data: reflect.ValueOf(data)}}, err
	}}
	for i, c := range []struct {
		*trial.Case
		device string
	}{
		{launch(t, gander.Range(70), language), trial.Reference},
		{launch(t, gander.Range(70).Group(8), stream), "interp"},
		{launch(t, gander.Range(5, 3).Group(2, 2), rows), "interp"},
		{launch(t, gander.Range(70), divide), "interp"},
		{launch(t, gander.Range(40).Group(36), together), "interp-spirv"},
		{launch(t, gander.Range(2), lingers), trial.Reference},
		{flipped, "interp"},
	} {
		var want trial.Outcome
		with(t, trial.Reference, func(dev *gander.Device) { want = c.Run(dev) })
		if want.Err != nil {
			t.Fatal(want.Err)
		}
		with(t, c.device, func(dev *gander.Device) {
			for passes := 0; ; passes++ {
				look := c.Look(dev, trial.Probe{Passes: passes, Races: passes == 0})
				if v := (trial.Comparison{Got: c.device, Want: trial.Reference}).Differ(look.Outcome, want); v.Kind != "" || look.Race != nil {
					t.Errorf("case %d, after pass %d, %s: %s; race: %v", i, passes, look.After.Pass, v.Text, look.Race)
				}
				if passes > 0 && look.After.Func == nil {
					break
				}
			}
		})
	}
}

func TestEndlessKernelIsStopped(t *testing.T) {
	with(t, trial.Reference, func(dev *gander.Device) {
		if look := launch(t, gander.Range(70), spin).Look(dev, trial.Probe{Rounds: 1000}); !errors.Is(look.Stopped, interp.ErrEndless) {
			t.Errorf("got %v", look.Stopped)
		}
	})
}
