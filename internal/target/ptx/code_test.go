package ptx_test

import (
	"embed"
	"math/bits"
	"regexp"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
	"github.com/gander-gpu/gander/internal/target"
	"github.com/gander-gpu/gander/internal/target/ptx"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

//go:embed *.go
var source embed.FS

// recorder is a device that keeps the code it is given, and runs nothing.
type recorder struct{ *host.Memory }

var recorded []byte

func (recorder) Info() device.Info           { return device.Info{Memory: 1 << 30, MaxShared: 1 << 16} }
func (recorder) Target() target.Target       { return ptx.Target(90) }
func (recorder) Close() error                { return nil }
func (recorder) Release()                    {}
func (recorder) Launch(*device.Launch) error { return nil }

func (r recorder) Load(code []byte) (device.Kernel, error) {
	recorded = code
	return r, nil
}

func init() {
	gander.Register(source)
	core.AddDriver("recorder", func(int) (device.Device, error) { return recorder{host.NewMemory()}, nil })
}

func saxpy(t kernel.Thread, n int, x, y []float32) {
	i := t.Index()
	y[i] += float32(n) * x[i]
}

func stencil(t kernel.Thread, n int, x, y []float32) {
	row, column := t.Index2()
	i := row*n + column
	if row > 0 && column > 0 && row < n-1 && column < n-1 {
		y[i] = x[i-1] + x[i+1] + x[i-n] + x[i+n]
	}
}

func tiles(t kernel.Thread, n int, x, y []float32) {
	tile := kernel.Shared[float32](t, 64)
	var sums [8]float32
	for k := 0; k < n; k += 64 {
		tile[t.Local()] = x[t.Group()*n+k+t.Local()]
		t.Barrier()
		for j := range sums {
			sums[j] += tile[j]
		}
		t.Barrier()
	}
	copy(y[8*t.Index():], sums[:])
}

func transpose(t kernel.Thread, n int, x, y []float32) {
	i := t.Index()
	y[i%n*n+i/n] = x[i]
}

func rowSums(t kernel.Thread, n int, x, y []float32) {
	for _, v := range x[t.Index()*n : (t.Index()+1)*n] {
		y[t.Index()] += v
	}
}

func curve(t kernel.Thread, x, y []uint8) {
	y[t.Index()] = uint8(255 * num.Pow(float32(x[t.Index()])/255, 0.45))
}

func halves(t kernel.Thread, n int, x, y []num.BFloat16) {
	row, column := t.Index2()
	y[row*n+column] = x[row*n+column].Sqrt()
}

func clamp(t kernel.Thread, _ int, x, y []float32) {
	v := float32(0)
	if sum := x[t.Index()] + 1; sum > 0 {
		v = sum
	}
	clamped := float32(1)
	if v < 1 {
		clamped = v
	}
	y[t.Index()] = clamped
}

// holding keeps so many values across a barrier.
func holding[A [8]float32 | [64]float32](t kernel.Thread, held A, x, y []float32) {
	for k := range len(held) {
		held[k] = x[k*t.Size()+t.Index()]
	}
	t.Barrier()
	for k := range len(held) {
		y[k*t.Size()+t.Index()] = held[k]
	}
}

//gander:fastmath
func fast(t kernel.Thread, _ int, x, y []float32) { y[t.Index()] += x[t.Index()] * x[0] }

func eitherField(t kernel.Thread, fields [2][]float32, y []float32) {
	which, i := t.Index2()
	y[i] = fields[which][i]
}

func butterfly(t kernel.Thread, gap int, x []float32) {
	low := 2*t.Index() - t.Index()&(gap-1)
	x[low], x[low+gap] = x[low+gap], x[low]
}

func columnSums(t kernel.Thread, n int, x, y []float32) {
	for k := range n {
		y[t.Index()] += x[k*n+t.Index()]
	}
}

func segmentSums(t kernel.Thread, ends []int32, x, y []float32) {
	var sum float32
	for k := ends[t.Index()]; k < ends[t.Index()+1]; k++ {
		sum += x[k]
	}
	y[t.Index()] = sum
}

func scan(t kernel.Thread, x, y []float32) { y[t.Index()] = kernel.GroupScan(t, x[t.Index()], num.Add) }

func scaleGroups(t kernel.Thread, x, y []float32) {
	if t.Group() > 0 {
		y[t.Index()] *= x[t.Group()]
	}
}

func mix(t kernel.Thread, x []uint32) {
	high, low := bits.Mul32(x[t.Index()], 0xD2511F53)
	x[t.Index()] = high ^ low
}

// TestCodeIsLean pins what the passes are for. That the code is right is for the device suite to show.
func TestCodeIsLean(t *testing.T) {
	dev, err := gander.Open("recorder")
	if err != nil {
		t.Fatal(err)
	}
	const n = 1024
	const checks, wide, memory = `atom\.`, `(mul\.lo|setp\.\w+)\.[su]64`, `\.local`
	x, y, bytes := array.Zeros[float32](dev, n*n), array.Zeros[float32](dev, n*n), array.Zeros[uint8](dev, n*n)
	narrow := array.Zeros[num.BFloat16](dev, n*n)
	for _, c := range []struct {
		name       string
		grid       gander.Grid
		kernel     any
		args       []any
		has, lacks string
	}{
		{"saxpy", gander.Range(n * n), saxpy, []any{n, x, y}, `ld\.global\.nc\.v4\.f32(?s:.*)st\.global\.v4`, checks + "|" + wide + "|fma"},
		{"one item too many", gander.Range(n*n + 1), saxpy, []any{n, x, y}, checks, memory},
		{"aliased", gander.Range(n * n), saxpy, []any{n, y, y}, `ld\.global\.v4`, `\.nc`},
		{"stencil", gander.Range(n, n), stencil, []any{n, x, y}, `\+-4\]`, checks + "|" + wide},
		{"tiles", gander.Range(64 * 64).Group(64), tiles, []any{n, x, y}, `ld\.shared\.v4(?s:.*)barrier\.sync\.aligned`, checks + "|" + memory},
		{"division by an argument", gander.Range(n * n), transpose, []any{n, x, y}, `mul\.hi\.u32`, `div\.|rem\.`},
		{"rows", gander.Range(n), rowSums, []any{n, x, y}, `(ld\.global\.nc(?s:.*)){3}`, checks + "|" + wide},
		{"a curve on bytes", gander.Range(n * n), curve, []any{bytes, bytes}, `ld\.global\.nc\.u8`, `\.f32|\.f64`},
		{"pairs of halves", gander.Range(1000, 1000), halves, []any{1000, narrow, narrow}, `ld\.global\.v4(?s:.*)-65536(?s:.*)cvt\.rn\.bf16x2`, checks},
		{"saturation", gander.Range(n), clamp, []any{n, x, y}, `cvt\.sat`, checks},
		{"room for two groups", gander.Range(n).Group(512), holding[[8]float32], []any{[8]float32{}, x, y}, `minnctapersm 2`, memory},
		{"room for one", gander.Range(n).Group(512), holding[[64]float32], []any{[64]float32{}, x, y}, `reqntid 512`, `minnctapersm`},
		{"a choice of slices", gander.Range(2, n).Group(1, 256), eitherField, []any{[2]*array.Array[float32]{x, x}, y}, `ld\.global\.nc`, checks + "|" + memory},
		{"a butterfly", gander.Range(n * n / 2), butterfly, []any{64, x}, `ld\.global`, checks + "|" + wide},
		{"columns", gander.Range(n), columnSums, []any{n, x, y}, `(ld\.global\.nc(?s:.*)){8}`, `(mul\.lo(?s:.*)){8}`},
		{"a bound in memory", gander.Range(n), segmentSums, []any{array.Zeros[int32](dev, n+1), x, y}, `(ld\.global\.nc\.f32(?s:.*)){8}`, memory},
		{"a whole group", gander.Range(n), scan, []any{x, y}, `shfl`, `\bred\.|st\.shared\.v4`},
		{"a factor for each group", gander.Range(n * n), scaleGroups, []any{x, y}, `st\.global\.v4`, `(ld\.global\.nc(?s:.*)){3}`},
		{"both halves of a product", gander.Range(n), mix, []any{array.Zeros[uint32](dev, n)}, `mul\.wide\.u32`, `mul\.hi`},
		{"fast math", gander.Range(n), fast, []any{n, x, y}, `fma\.rn\.f32`, `mul\.rn`},
	} {
		if err := gander.Launch(dev, c.grid, c.kernel, c.args...); err != nil {
			t.Fatal(err)
		}
		code, _, _ := strings.Cut(string(recorded), "\n.file")
		if !regexp.MustCompile(c.has).MatchString(code) {
			t.Errorf("%s: the code has nothing like %s", c.name, c.has)
		}
		if found := regexp.MustCompile(c.lacks).FindString(code); found != "" {
			t.Errorf("%s: the code has %s", c.name, found)
		}
	}
}

// A check that stays makes the host follow the launch's outcome, which a small operation cannot afford.
func TestFoldsKeepNoCheck(t *testing.T) {
	dev, err := gander.Open("recorder")
	if err != nil {
		t.Fatal(err)
	}
	x := array.Zeros[float32](dev, 1<<20)
	for name, fold := range map[string]func() *array.Array[float32]{
		"reduceTiles": func() *array.Array[float32] { return array.Sum(x) },
		"scanTiles":   func() *array.Array[float32] { return array.CumSum(x, 0) },
	} {
		if err := fold().Err(); err != nil || !strings.Contains(string(recorded), name) {
			t.Fatalf("%s was not loaded: %v", name, err)
		}
		if found := regexp.MustCompile(`atom\S*\.max`).Find(recorded); found != nil {
			t.Errorf("%s has the %s with which an item records a panic", name, found)
		}
	}
}

func nextByte(t kernel.Thread, x, y []uint8) { y[t.Index()] = x[t.Index()] + 1 }

func TestNarrowStoreNeedsNoMask(t *testing.T) {
	dev, err := gander.Open("recorder")
	if err != nil {
		t.Fatal(err)
	}
	x := array.Zeros[uint8](dev, 100)
	if err := gander.Launch(dev, gander.Range(100), nextByte, x, x); err != nil {
		t.Fatal(err)
	}
	stored := regexp.MustCompile(`st\.global\.u8 .*, (%\w+);`).FindSubmatch(recorded)
	if stored == nil || !regexp.MustCompile(`add\.\w+ `+string(stored[1])+`, `).Match(recorded) {
		t.Errorf("the code does not store the sum itself:\n%s", recorded)
	}
}
