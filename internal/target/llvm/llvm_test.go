package llvm_test

import (
	"embed"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/target/llvm"
	_ "github.com/gander-gpu/gander/internal/wave" // adds its devices
	"github.com/gander-gpu/gander/kernel"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

func TestParseArch(t *testing.T) {
	for name, wave := range map[string]int{
		"gfx90a:sramecc+:xnack-": 64, "gfx906": 64, "gfx950": 64, "gfx1030": 32, "gfx1201": 32,
		"gfx803": 0, "gfx": 0, "sm_90": 0, "gfx942 -O0": 0, "gfx942\n": 0, "": 0,
	} {
		if arch, err := llvm.ParseArch(name); (err == nil) != (wave > 0) || err == nil && arch.WaveSize() != wave {
			t.Errorf("%q gave %q and %v", name, arch, err)
		}
	}
}

// eachWave runs a test on the models of both kinds of card.
func eachWave(t *testing.T, test func(t *testing.T, dev *gander.Device)) {
	for _, name := range []string{"wave:32", "wave:64"} {
		t.Run(name, func(t *testing.T) {
			dev, err := gander.Open(name)
			if err != nil && os.Getenv("CI") == "true" {
				t.Fatal(err)
			} else if err != nil {
				t.Skip(err)
			}
			defer dev.Close() //nolint:errcheck // The test has judged each launch.
			test(t, dev)
		})
	}
}

const items = 150

func spinLock(t kernel.Thread, cells []int32) {
	for !kernel.AtomicCompareAndSwap(&cells[1], 0, 1) {
	}
	cells[0] += int32(t.Index())
	kernel.AtomicStore(&cells[1], 0)
}

func lock(p *int32) {
	for {
		if kernel.AtomicSwap(p, 1) == 0 {
			return
		}
	}
}

func lockInALoop(t kernel.Thread, cells []int32) {
	for range t.Index() {
		lock(&cells[1])
		cells[0]++
		kernel.AtomicStore(&cells[1], 0)
	}
}

func inTurn(t kernel.Thread, cells []int32) {
	for kernel.AtomicLoad(&cells[1]) != int32(items-1-t.Index()) {
	}
	cells[0] += int32(t.Index())
	kernel.AtomicStore(&cells[1], cells[1]+1)
	t.Barrier()
}

func storeAndLeave(t kernel.Thread, cells []int32) {
	tile := kernel.Shared[int32](t, items)
	if i := t.Local(); i > 0 {
		if i%2 == 0 {
			tile[i] = int32(i)
			return
		}
		tile[i] += int32(i)
		return
	}
	t.Barrier()
	for _, v := range tile {
		cells[0] += v
	}
}

// manyExits has a run of guards that is cut into legs, with values that outlive each leg.
func manyExits(t kernel.Thread, cells []int32) {
	rest, counted := int32(t.Index()), int32(0)
	for range 24 {
		if kernel.AtomicAdd(&cells[1], 1); rest < 5 {
			break
		}
		if rest == 1000 {
			return
		}
		rest, counted = rest-5, counted+5
	}
	kernel.AtomicAdd(&cells[0], counted+rest)
}

// In each of these, lanes depend on what others of their own wave do first.
func TestLanesOfAWaveMayWaitForEachOther(t *testing.T) {
	eachWave(t, func(t *testing.T, dev *gander.Device) {
		for i, k := range []any{spinLock, lockInALoop, inTurn, storeAndLeave, manyExits} {
			cells := array.Zeros[int32](dev, 2)
			if err := gander.Launch(dev, gander.Range(items).Group(items), k, cells); err != nil {
				t.Fatal(err)
			}
			if got, err := cells.Read(); err != nil || got[0] != items*(items-1)/2 {
				t.Errorf("kernel %d gave %v and %v", i, got, err)
			}
		}
	})
}

func stopTogether(t kernel.Thread, divisors []int) {
	for round := range divisors[0] {
		q := 100 / (divisors[t.Index()] - round)
		t.Barrier()
		t.QuitIfPanicked()
		if t.Local()%32 == 0 {
			kernel.Printf(t, "%d ", q)
		}
	}
}

func TestPanicPrecedesBarrier(t *testing.T) {
	eachWave(t, func(t *testing.T, dev *gander.Device) {
		divisors := slices.Repeat([]int{5}, 64)
		divisors[40] = 2
		var out strings.Builder
		dev.SetOutput(&out)
		if err := gander.Launch(dev, gander.Range(64).Group(64), stopTogether, array.From(dev, divisors)); err != nil {
			t.Fatal(err)
		}
		if err := dev.Sync(); err == nil || !strings.Contains(err.Error(), "divide by zero") || out.String() != "20 25 20 25 " {
			t.Errorf("printed %q, with the error %v", out.String(), err)
		}
	})
}
