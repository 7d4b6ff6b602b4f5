package opencl

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/gander-gpu/gander/internal/target/spirv"
)

func TestHasCard(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has render nodes")
	}
	for _, c := range []struct {
		devices []string
		want    bool
	}{
		{nil, false},
		{[]string{"0000:00:02.0"}, false},
		{[]string{"vgem", "virtio0"}, false},
		{[]string{"0000:00:02.0", "0000:03:00.0"}, true},
	} {
		drm := t.TempDir()
		for _, name := range c.devices {
			node := filepath.Join(drm, "renderD"+name)
			if err := os.Mkdir(node, 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.Symlink("../../../"+name, filepath.Join(node, "device")); err != nil {
				t.Fatal(err)
			}
		}
		if got := hasCard(drm); got != c.want {
			t.Errorf("hasCard with %v is %v", c.devices, got)
		}
	}
}

func TestRanking(t *testing.T) {
	like := func(change func(*Abilities)) candidate {
		a := Abilities{Target: spirv.Generic, SPIRV: true, Wide: true, Atomics: true, USM: true, Discrete: true}
		change(&a)
		return candidate{Abilities: a}
	}
	for _, c := range []struct {
		name                 string
		device               candidate
		rank                 int
		beatsCPU, beatsPlain bool
	}{
		{"a card", like(func(*Abilities) {}), 0, true, true},
		{"a card that emulates", like(func(a *Abilities) { a.Features &^= spirv.Subgroups | spirv.ExactDivision }), 0, true, true},
		{"built-in graphics", like(func(a *Abilities) { a.Discrete = false }), 1, false, true},
		{"a CPU runtime", like(func(a *Abilities) { a.Discrete, a.CPU = false, true }), 3, false, true},
		{"a card with no float64", like(func(a *Abilities) { a.Features &^= spirv.Float64 }), 2, false, false},
		{"a card with no SPIR-V", like(func(a *Abilities) { a.SPIRV = false }), 4, false, false},
	} {
		if d := c.device; d.rank() != c.rank || d.beats(true) != c.beatsCPU || d.beats(false) != c.beatsPlain {
			t.Errorf("%s has rank %d, and beats cpu: %v, and go: %v", c.name, d.rank(), d.beats(true), d.beats(false))
		}
	}
}
