package spirv_test

import (
	"embed"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/device/opencl/opencltest"
	"github.com/gander-gpu/gander/internal/target/spirv"
	"github.com/gander-gpu/gander/kernel"
)

//go:embed *.go
var source embed.FS

// modules holds those printed since a device was last opened.
var modules [][]byte

func init() {
	gander.Register(source)
	for lacking := range spirv.AllFeatures + 1 {
		opencltest.AddInterpreter(fmt.Sprint("lacking-", lacking), spirv.Target{Features: spirv.AllFeatures &^ lacking},
			func(module []byte) { modules = append(modules, module) })
	}
}

func open(t *testing.T, name string) *gander.Device {
	t.Helper()
	dev, err := gander.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	modules = nil
	t.Cleanup(func() { _ = dev.Close() }) // some tests leave a panic behind
	return dev
}

func without(t *testing.T, lacking spirv.Features) *gander.Device {
	t.Helper()
	return open(t, fmt.Sprint("lacking-", lacking))
}

func widen(t kernel.Thread, x []float32) { x[t.Index()] = float32(float64(x[t.Index()]) * 0.1) }

func divide(t kernel.Thread, x []float32) { x[t.Index()] = 0x1p-126 / x[t.Index()] }

func root(t kernel.Thread, x []float32) { x[t.Index()] = float32(math.Sqrt(float64(x[t.Index()]))) }

//gander:fastmath
func divideFast(t kernel.Thread, x []float32) { x[t.Index()] = 1 / x[t.Index()] }

func negate(t kernel.Thread, x []float32) { x[t.Index()] = -x[t.Index()] }

func pointAnywhere(t kernel.Thread, x []float32) {
	p := &kernel.Shared[float32](t, 256)[t.Local()]
	if t.Index()%2 == 0 {
		p = &x[t.Index()]
	}
	*p = 1
}

// outcome runs a kernel, and gives what it leaves or its error.
func outcome[T any](dev *gander.Device, grid gander.Grid, k any, data []T) string {
	x := array.From(dev, data)
	if err := gander.Launch(dev, grid, k, x); err != nil {
		return err.Error()
	}
	return fmt.Sprint(x.Read())
}

func TestMissingFeatures(t *testing.T) {
	data := []float32{3, 0x1p-149, 0, 1e38, -7, float32(math.Inf(1))}
	for i, c := range []struct {
		lacking spirv.Features
		kernel  any
		refusal string
	}{
		{spirv.Float64, widen, "kernel widen needs float64"},
		{spirv.Float64, divide, ""},
		{spirv.ExactDivision, divide, ""},
		{spirv.ExactDivision, root, ""},
		{spirv.ExactDivision | spirv.Float64, divide, "kernel divide needs a correctly rounded division"},
		{spirv.Subnormals, divide, "kernel divide needs subnormal float32 numbers"},
		{spirv.AllFeatures, divideFast, ""},
		{spirv.AllFeatures, negate, ""},
		{spirv.GenericPointers, pointAnywhere, "the generic address space"},
		{0, pointAnywhere, ""},
	} {
		grid := gander.Range(len(data))
		got := outcome(without(t, c.lacking), grid, c.kernel, data)
		if c.refusal == "" {
			if want := outcome(open(t, "go"), grid, c.kernel, data); got != want {
				t.Errorf("case %d gave %s, want %s", i, got, want)
			}
		} else if !strings.HasPrefix(got, "spirv_test.go:") || !strings.Contains(got, c.refusal) {
			t.Errorf("case %d gave %s, want a refusal with %q", i, got, c.refusal)
		}
	}
}

func total(t kernel.Thread, x []int32) {
	x[t.Index()] = kernel.GroupScan(t, x[t.Index()], func(a, b int32) int32 { return a*3 + b })
}

func leaveEarly(t kernel.Thread, x []int32) {
	v, tile := x[t.Index()], kernel.Shared[int32](t, 64)
	for round := int32(0); round != v%5; round++ {
		tile[t.Local()] += v
		t.Barrier()
		seen := tile[63-t.Local()]
		t.Barrier()
		x[t.Index()] += seen
	}
}

func partBySubgroups(t kernel.Thread, x []int32) {
	v := x[t.Index()]
	for range t.Subgroup() {
		v = kernel.ShuffleDown(t, v, 1) + int32(t.Ballot(v%3 == 0)>>20)
	}
	t.Barrier()
	x[t.Index()] = v
}

func panicBeforeABarrier(t kernel.Thread, x []int32) {
	v := 1000 / (x[t.Index()] - 70)
	t.Barrier()
	x[t.Index()] = v
}

// The interpreter fails if any thread misses a barrier.
func TestWholeGroupsWait(t *testing.T) {
	reference := open(t, "go")
	for _, lacking := range []spirv.Features{0, spirv.Subgroups} {
		dev := without(t, lacking)
		for i, k := range []any{total, leaveEarly, partBySubgroups, panicBeforeABarrier} {
			for _, size := range [][2]int{{128, 64}, {101, 64}, {80, 40}} {
				grid, data := gander.Range(size[0]).Group(size[1]), make([]int32, size[0])
				for i := range data {
					data[i] = int32(i)
				}
				if got, want := outcome(dev, grid, k, data), outcome(reference, grid, k, data); got != want {
					t.Errorf("kernel %d on %v, lacking %#x:\n got %s\nwant %s", i, size, lacking, got, want)
				}
			}
		}
	}
}

func TestKernelsWhoseItemsStayTogetherKeepTheirShape(t *testing.T) {
	for n, native := range map[int]bool{128: true, 101: false} {
		outcome(without(t, 0), gander.Range(n).Group(64), total, make([]int32, n))
		if text := spirv.Text(modules[0]); strings.Contains(text, "OpGroupNonUniformShuffle") != native {
			t.Errorf("for %d items, want the device's own shuffles: %v\n%s", n, native, text)
		}
	}
}

func TestKernelsThatAwaitGroupsSaySo(t *testing.T) {
	for name, c := range map[string]struct {
		run  func(x *array.Array[int32]) *array.Array[int32]
		want bool
	}{
		"scan": {func(x *array.Array[int32]) *array.Array[int32] { return array.CumSum(x, 0) }, true},
		"sort": {func(x *array.Array[int32]) *array.Array[int32] { return array.Sort(x) }, true},
		"filter": {func(x *array.Array[int32]) *array.Array[int32] {
			return array.Filter(x, func(v int32) bool { return v > 0 })
		}, true},
		"sum": {func(x *array.Array[int32]) *array.Array[int32] { return array.Sum(x) }, false},
	} {
		dev := without(t, 0)
		if err := errors.Join(c.run(array.Zeros[int32](dev, 20000)).Err(), dev.Sync()); err != nil {
			t.Fatal(err)
		}
		if got := slices.ContainsFunc(modules, func(m []byte) bool { return spirv.Inspect(m).AwaitsGroups }); got != c.want {
			t.Errorf("%s awaits groups: %v", name, got)
		}
	}
}

func invert(t kernel.Thread, x []int32) { x[t.Index()] = 1 / x[t.Index()] }

func TestAPanicIsSignalledWithNoAtomicOnTheHostsMemory(t *testing.T) {
	got := outcome(without(t, 0), gander.Range(1), invert, []int32{0})
	if text := spirv.Text(modules[0]); !strings.Contains(got, "divide by zero") || strings.Contains(text, "OpAtomicStore") {
		t.Errorf("got %s from\n%s", got, text)
	}
}
