package comgr_test

import (
	"embed"
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target"
	"github.com/gander-gpu/gander/internal/target/comgr"
	"github.com/gander-gpu/gander/internal/target/llvm"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

//go:embed *.go
var source embed.FS

// recorder is a device that keeps the listing of its last kernel, and runs nothing.
type recorder struct {
	*host.Memory
	lister
}

type lister struct{ comgr.Target }

var listing target.Listing

func (l lister) Emit(kernel *ir.Func) (_ []byte, err error) {
	listing, err = l.List(kernel)
	return nil, err
}

func (lister) Name() string { return "" }

func (recorder) Info() device.Info                    { return device.Info{Memory: 1 << 30, MaxShared: 1 << 16} }
func (r recorder) Target() target.Target              { return r.lister }
func (r recorder) Load([]byte) (device.Kernel, error) { return r, nil }
func (recorder) Launch(*device.Launch) error          { return nil }
func (recorder) Release()                             {}
func (recorder) Close() error                         { return nil }

func init() {
	gander.Register(source)
	for _, arch := range llvm.Tested {
		core.AddDriver(string(arch), func(int) (device.Device, error) {
			return recorder{host.NewMemory(), lister{comgr.Target{Arch: arch}}}, nil
		})
	}
}

func needLibrary(t *testing.T) {
	t.Helper()
	if _, err := comgr.Version(); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

func saxpy(t kernel.Thread, x, y []float32) { y[t.Index()] += 3 * x[t.Index()] }

//gander:fastmath
func fastSaxpy(t kernel.Thread, x, y []float32) { y[t.Index()] += 3 * x[t.Index()] }

func divide(t kernel.Thread, x, y []float32) { y[t.Index()] /= x[t.Index()] }

func extremes(t kernel.Thread, x, y []float32) { y[t.Index()] = max(x[t.Index()], y[t.Index()]) }

func atomicMax(t kernel.Thread, x, y []float32) { kernel.AtomicMax(&y[t.Index()], x[t.Index()]) }

func halve(t kernel.Thread, x, y []float32) {
	y[t.Index()] = num.Convert[float32](num.Convert[num.Float16](x[t.Index()] * y[t.Index()]))
}

func total(t kernel.Thread, x, y []float32) { kernel.AtomicAdd(&y[0], x[t.Index()]) }

func afterFence(t kernel.Thread, _, y []float32) {
	kernel.Fence()
	y[t.Index()] = y[t.Group()+1]
}

func mirror(t kernel.Thread, x, y []float32) {
	tile := kernel.Shared[float32](t, 256)
	tile[t.Local()] = kernel.ShuffleXor(t, x[t.Index()], 1)
	t.Barrier()
	y[t.Index()] = tile[255-t.Local()]
}

// No card runs this code, so the test reads it.
func TestInstructions(t *testing.T) {
	needLibrary(t)
	const fused = `v_(pk_|dual_)?(fma|mad|mac)\w*_f32`
	for _, arch := range llvm.Tested {
		t.Run(string(arch), func(t *testing.T) {
			if version, _ := comgr.Version(); arch == "gfx1200" && (version == "2.6" || version == "2.7") {
				t.Skip("the library is older than the processor")
			}
			dev, err := gander.Open(string(arch))
			if err != nil {
				t.Fatal(err)
			}
			defer dev.Close() //nolint:errcheck // Nothing has run.
			for _, c := range []struct {
				name       string
				kernel     any
				has, lacks string
			}{
				{"rounds twice", saxpy, `(?s)global_load_(dwordx4|b128).*_mul_f32.*float_denorm_mode_32 3`, fused},
				{"fuses on request", fastSaxpy, fused, `flat_load`},
				{"names Go's lines", saxpy, `\.loc\s.*code_test\.go:\d+`, `flat_load`},
				{"divides exactly", divide, `v_div_fixup_f32`, `flat_load`},
				{"keeps NaN and the order of zeros", extremes, `v_cndmask`, `v_(max|min)\w*_f32`},
				{"does so in atomics", atomicMax, `global_atomic_cmpswap`, `v_(max|min)\w*_f32|atomic_f?max`},
				{"rounds a product before it narrows it", halve, `v_cvt_f16_f32`, `_mix`},
				{"adds each lane's float by itself", total, `global_atomic_add_f32`, `v_readlane|_dpp`},
				{"keeps loads after a fence out of the scalar cache", afterFence, `(?s)(buffer|global)_\w*inv.*global_load`, `flat_load`},
				{"uses LDS", mirror, `(?s)ds_bpermute.*s_barrier.*ds_(read|load)`, `flat_(load|store)`},
			} {
				const n = 1 << 20
				if err := gander.Launch(dev, gander.Range(n), c.kernel, array.Zeros[float32](dev, n), array.Zeros[float32](dev, n)); err != nil {
					t.Fatal(err)
				}
				code := listing.Files[".s"]
				if !regexp.MustCompile(c.has).Match(code) {
					t.Errorf("%s: the code lacks %s", c.name, c.has)
				}
				if found := regexp.MustCompile(c.lacks).Find(code); found != nil {
					t.Errorf("%s: the code has %s", c.name, found)
				}
				if !strings.Contains(listing.Usage, "0 and 0 spilled") {
					t.Errorf("%s: it uses %s", c.name, listing.Usage)
				}
			}
			if kernels, err := comgr.Describe(listing.Files[".hsaco"]); err != nil || kernels[0].Name != "go_mirror" || kernels[0].VectorRegisters == 0 {
				t.Errorf("the code object holds %+v and %v", kernels, err)
			}
		})
	}
}

func hoard(t kernel.Thread, x []int32) {
	var own [40_000]int32
	own[x[t.Index()]] = 1
	x[t.Index()] = own[x[0]]
}

func TestTooMuchScratchIsRefused(t *testing.T) {
	needLibrary(t)
	dev, err := gander.Open("gfx942")
	if err != nil {
		t.Fatal(err)
	}
	defer dev.Close() //nolint:errcheck // Nothing has run.
	err = gander.Launch(dev, gander.Range(1), hoard, array.Zeros[int32](dev, 1))
	if _, ok := errors.AsType[*gander.CompileError](err); !ok || !strings.Contains(err.Error(), "make them smaller") {
		t.Errorf("got %v", err)
	}
}

func TestErrorsGiveTheReason(t *testing.T) {
	needLibrary(t)
	if _, err := comgr.Build("gfx942", []byte("define nonsense")); err == nil || !strings.Contains(err.Error(), "expected") {
		t.Errorf("bad text gave %v", err)
	}
	if _, err := comgr.Build("gfx9999", []byte(llvm.Header)); err == nil || !strings.Contains(err.Error(), "gfx9999") {
		t.Errorf("an unknown processor gave %v", err)
	}
	if _, err := comgr.Describe([]byte("no object")); err == nil {
		t.Error("text passed for a code object")
	}
}

var nowhere *int

func TestGoKeepsItsSignals(t *testing.T) {
	needLibrary(t)
	if _, err := comgr.Build("gfx942", []byte(llvm.Header)); err != nil {
		t.Fatal(err)
	}
	defer func() {
		if recover() == nil {
			t.Error("a nil dereference did not panic")
		}
	}()
	*nowhere = 1
}
