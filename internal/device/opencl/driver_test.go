package opencl_test

import (
	"embed"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/device/opencl"
	"github.com/gander-gpu/gander/internal/device/opencl/opencltest"
	"github.com/gander-gpu/gander/internal/target/spirv"
	"github.com/gander-gpu/gander/kernel"
)

//go:embed *.go
var source embed.FS

func init() {
	gander.Register(source)
	opencltest.Add("no-float64", func(a *opencl.Abilities) { a.Features &^= spirv.Float64 })
}

// needDriver skips a test unless the run asks for OpenCL, whose drivers take long to start.
func needDriver(t *testing.T) {
	t.Helper()
	if !strings.Contains(os.Getenv("GANDER_TEST_DEVICES"), "opencl") {
		t.Skip("GANDER_TEST_DEVICES names no OpenCL device")
	}
}

func open(t *testing.T, name string) *gander.Device {
	t.Helper()
	needDriver(t)
	dev, err := gander.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := dev.Close(); err != nil {
			t.Error(err)
		}
	})
	return dev
}

// inChild reports whether this is a process of the test's own. If not, it runs the test in one.
func inChild(t *testing.T, environment ...string) bool {
	t.Helper()
	const mark = "GANDER_TEST_CHILD"
	if os.Getenv(mark) != "" {
		return true
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(append(os.Environ(), mark+"=1"), environment...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	return false
}

func TestUnfitDevicesAreRefusedByName(t *testing.T) {
	needDriver(t)
	for want, limit := range map[string]func(*opencl.Abilities){
		"lacks SPIR-V":                   func(a *opencl.Abilities) { a.SPIRV = false },
		"64-bit addresses":               func(a *opencl.Abilities) { a.Wide = false },
		"cl_khr_int64_base_atomics":      func(a *opencl.Abilities) { a.Atomics = false },
		"cl_intel_unified_shared_memory": func(a *opencl.Abilities) { a.USM, a.SVM = false, false },
	} {
		if _, err := opencl.OpenAs(0, limit); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
	if _, err := gander.Open("opencl:99"); err == nil || !strings.Contains(err.Error(), "numbered from 0") {
		t.Errorf("device 99 gave %v", err)
	}
}

func TestAMissingDriverIsExplained(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the drivers can be hidden only on Linux")
	}
	if inChild(t, "OCL_ICD_VENDORS="+t.TempDir(), "OCL_ICD_FILENAMES=") {
		if _, err := gander.Open("opencl"); err == nil || !strings.Contains(err.Error(), "install an OpenCL driver") {
			t.Errorf("got error %v", err)
		}
	}
}

func TestACPURuntimeIsNotPicked(t *testing.T) {
	needDriver(t)
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the device cpu is not at hand, or loaded libraries cannot be listed")
	}
	if !inChild(t, "GANDER_DEVICE=") {
		return
	}
	name := open(t, "").Name()
	if _, err := os.Stat("/dev/dri"); err == nil {
		t.Skip("this machine may have a card")
	}
	maps, err := os.ReadFile("/proc/self/maps")
	if loaded := strings.Contains(string(maps), "libOpenCL"); err != nil || loaded || name == "opencl" {
		t.Errorf("Open gave %s; it loaded OpenCL: %v (%v)", name, loaded, err)
	}
}

func TestAFeatureIsMissedOnlyByKernelsThatNeedIt(t *testing.T) {
	dev := open(t, "no-float64")
	if sum, err := array.Sum(array.From(dev, []float32{1, 2})).Item(); sum != 3 || err != nil {
		t.Errorf("the sum of float32 is %v, with error %v", sum, err)
	}
	if _, err := array.Sum(array.From(dev, []float64{1, 2})).Item(); err == nil || !strings.Contains(err.Error(), "cl_khr_fp64") {
		t.Errorf("the sum of float64 gave error %v", err)
	}
}

//gander:unchecked
func divideBlindly(t kernel.Thread, x, y []int32) { x[t.Index()] /= y[t.Index()] }

var (
	nowhere *int
	nothing int
)

func TestGoStillPanics(t *testing.T) {
	if needDriver(t); !inChild(t) {
		return
	}
	check := func(when string) {
		for want, fault := range map[string]func(){
			"nil pointer dereference": func() { *nowhere = 1 },
			"divide by zero":          func() { nothing = 1 / nothing },
		} {
			func() {
				defer func() {
					if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
						t.Errorf("%s: recovered %s, want %s", when, got, want)
					}
				}()
				fault()
			}()
		}
	}
	dev := open(t, "opencl")
	check("after opening")
	// With Go's handlers back in place, a division that trapped in a kernel would end the process.
	x := array.From(dev, []int32{9, math.MinInt32, 9})
	if err := gander.Launch(dev, gander.Range(3), divideBlindly, x, array.From(dev, []int32{0, -1, 2})); err != nil {
		t.Fatal(err)
	}
	if got, err := x.Read(); err != nil || got[1] != math.MinInt32 || got[2] != 4 {
		t.Errorf("the quotients are %v, with error %v", got, err)
	}
	check("after a launch")
}

// awaitLater has each group look, for a while, whether the next has started.
func awaitLater(t kernel.Thread, started, overlaps []int32) {
	y, x := t.Group2()
	own := y*3 + x
	kernel.AtomicStore(&started[own], 1)
	for range 1 << 20 {
		if kernel.AtomicLoad(&started[own+1]) != 0 {
			overlaps[own] = 1
			break
		}
	}
}

func TestGroupsThatWaitRunInTurn(t *testing.T) {
	dev := open(t, "opencl-bare")
	started, overlaps := array.Zeros[int32](dev, 7), array.Zeros[int32](dev, 6)
	if err := gander.Launch(dev, gander.Range(2, 6).Group(1, 2), awaitLater, started, overlaps); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(started.Read()) + fmt.Sprint(overlaps.Read()); got != "[1 1 1 1 1 1 0] <nil>[0 0 0 0 0 0] <nil>" {
		t.Errorf("the groups that started, and those that saw the next: %s", got)
	}
}

func largePrivate(t kernel.Thread, wait func(kernel.Thread), x []int) {
	var own [30000]int
	for i := range own {
		own[i] = i + x[t.Index()]
	}
	wait(t)
	x[t.Index()] = own[t.Group()*1000+t.Local()]
}

func TestLargePrivateArrays(t *testing.T) {
	dev := open(t, "opencl-checked")
	x, grid := array.Zeros[int](dev, 6, 100), gander.Range(6, 100).Group(3, 100)
	if err := gander.Launch(dev, grid, largePrivate, func(kernel.Thread) {}, x); err != nil {
		t.Fatal(err)
	}
	if got, err := x.Read(); err != nil || got[299] != 299 || got[599] != 1299 {
		t.Errorf("got %v, with error %v", got, err)
	}
	// A GPU may have the room.
	if err := gander.Launch(dev, grid, largePrivate, kernel.Thread.Barrier, x); err != nil && !strings.Contains(err.Error(), "groups") {
		t.Errorf("with a barrier: %v", err)
	}
}

func negateAcrossABarrier(t kernel.Thread, x [][4]float64) {
	v := float64(t.Local() + 1)
	negated := [...]float64{-v, v * -1, math.Float64frombits(math.Float64bits(v) ^ 1<<63), float64(float32(v) / -1)}
	t.Barrier()
	x[t.Index()] = negated
}

func TestNegationsSurviveABarrier(t *testing.T) {
	dev := open(t, "opencl-checked")
	for _, n := range []int{10, 12} {
		x := array.Zeros[[4]float64](dev, n)
		if err := gander.Launch(dev, gander.Range(n).Group(6), negateAcrossABarrier, x); err != nil {
			t.Fatal(err)
		}
		got, err := x.Read()
		if err != nil {
			t.Fatal(err)
		}
		for i, row := range got {
			if v := -float64(i%6 + 1); row != [...]float64{v, v, v, v} {
				t.Errorf("item %d of %d has %v", i, n, row)
			}
		}
	}
}
