package gandertest_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/gandertest"
	"github.com/gander-gpu/gander/internal/importtest"
	"github.com/gander-gpu/gander/num"
)

// recorder is a test that keeps what it is told.
type recorder struct {
	testing.TB
	text strings.Builder
}

func (r *recorder) Log(args ...any)                   { fmt.Fprint(&r.text, "log: ", fmt.Sprintln(args...)) }
func (r *recorder) Error(args ...any)                 { fmt.Fprint(&r.text, "error: ", fmt.Sprintln(args...)) }
func (r *recorder) Fatalf(format string, args ...any) { r.Fatal(fmt.Sprintf(format, args...)) }

func (r *recorder) Fatal(args ...any) {
	r.Error(args...)
	runtime.Goexit()
}

func record(t *testing.T, devices string, test func(testing.TB)) string {
	t.Setenv("GANDER_TEST_DEVICES", devices)
	r, done := &recorder{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(r)
	}()
	<-done
	return r.text.String()
}

func launch(grid gander.Grid, kernel any, args ...any) func(testing.TB) {
	return func(t testing.TB) { gandertest.Launch(t, grid, kernel, args...) }
}

func ramp[T float32 | float64](n int) []T {
	x := make([]T, n)
	for i := range x {
		x[i] = T(i+1) / 7
	}
	return x
}

func TestReports(t *testing.T) {
	one, three, nan := gander.Range(1), gander.Range(3), float32(math.NaN())
	for _, c := range []struct {
		name, devices string
		test          func(testing.TB)
		want          []string // parts of the report, which is empty if there are none
	}{
		{"all present", "", launch(three, negate, []float32{1, nan, 0}), nil},
		{"value", "unsigned", launch(three, negate, []float32{nan, 1.5, 2}), []string{`error: unsigned differs from go in 2 of 3 elements of argument 1, first at index 1:
    unsigned: 1.5 (0x3fc00000)
    go:       -1.5 (0xbfc00000)
`}},
		{"sign of zero", "unsigned", launch(one, negate, []float32{0}), []string{"error: ", "0 (0x00000000)", "-0 (0x80000000)"}},
		{"any NaN", "unsigned", launch(one, negate, []float32{nan}), nil},
		{"small float", "unsigned", launch(gander.Range(2), lighten, []num.Float16{num.Convert[num.Float16](nan), num.Convert[num.Float16](1)}),
			[]string{"1 of 2 elements", "1 (0x3c00)", "-1 (0xbc00)"}},
		{"field", "unsigned", launch(gander.Range(2, 2), conjugate, cloud{1, []particle{{}, {}, {}, {alive: true, mass: num.Float16{}}}}),
			[]string{"of argument 1.particles, first at index 0, which is [0 0] of [2 2], in wave[1].imag:"}},
		{"views", "unsigned", launch(gander.Range(2, 3), transpose, gandertest.Shaped(make([]float32, 6), 2, 3), gandertest.Shaped([]float32{nan, nan, nan, 1, nan, nan}, 3, 2)),
			[]string{"index 4, which is [1 1] of [2 3]"}},
		{"array", "unsigned", func(t testing.TB) {
			gandertest.Array(t, func(dev *gander.Device) array.Expr[float32] {
				return array.Map(array.From(dev, []float32{nan, 1, nan, nan}, 2, 2).Transpose(), func(v float32) float32 { return -v })
			})
		}, []string{"1 of 4 elements of the result, first at index 2, which is [1 0] of [2 2]"}},
		{"print", "unsigned", launch(gander.Range(2), show, []float32{nan, 1}), []string{"prints differently from go, first in line 2", `"-1\n"`}},

		{"same panic", "sound", launch(three, positive, []float32{-1, 1, 1}, gandertest.WantPanic("posit")), nil},
		{"unwanted panic", "sound", launch(three, positive, []float32{-1, 1, 1}), []string{"error: kernels_test.go:58: kernel positive panicked in item 1"}},
		{"missing panic", "sound", launch(one, positive, []float32{-1}, gandertest.WantPanic("")), []string{"go gives no panic"}},
		{"other panic", "unsigned", launch(three, positive, []float32{-1, 1, 1}, gandertest.WantPanic("")),
			[]string{"panics differently", "in item 0\n", `go:       "positive" at kernels_test.go:58 in item 1`}},
		{"unchecked", "sound", launch(one, overrun, []float32{0}, gandertest.WantPanic("range")), []string{"cannot be run on sound: it accesses memory outside"}},

		{"Go's math", "sound", launch(gander.Range(200), exponential, ramp[float64](200)), []string{"log: sound agrees; the interpreter stands in for go, which calls Go's own math"}},
		{"Go's math hides nothing", "unsigned", launch(gander.Range(200), exponential, ramp[float64](200)), []string{"error: unsigned differs from interpreter in 200"}},
		{"fast math", "unsigned", launch(gander.Range(2), hurry, []float32{nan, 1e-9}, []float32{0, 0}, gandertest.Tolerance(0)),
			[]string{"error: ", "//gander:fastmath at kernels_test.go:72 lets floats differ"}},
		{"fast math, roughly", "fused", launch(gander.Range(200), hurry, ramp[float32](200), ramp[float32](200)), []string{"log: fused agrees with go only roughly, as //gander:fastmath"}},
		{"atomic sum", "fused", launch(gander.Range(200), total, ramp[float32](200), []float32{0}), []string{"log: ", "atomic sum of floats at kernels_test.go:75"}},
		{"no excuse", "fused", launch(one, saxpy, float32(0), []float32{1}, []float32{1}), []string{"error: fused differs", "0x3f800001"}},
		{"tolerance", "fused", launch(one, saxpy, float32(0), []float32{1}, []float32{1}, gandertest.Tolerance(1e-6)), nil},
		{"race", "unsigned", launch(three, count, []float32{1}), []string{"data race: item 1 reads at kernels_test.go:77 what item 0 writes at kernels_test.go:77"}},
		{"race in shared memory", "unsigned", launch(gander.Range(4).Group(4), mirror, ramp[float32](4)),
			[]string{"data race: item 2 writes at kernels_test.go:81 what item 1 reads at kernels_test.go:82"}},
		{"order", "unsigned", launch(three, ticket, []int32{0}, ramp[float32](3)), []string{"order in which items reach the atomic operation at kernels_test.go:86"}},

		{"refusal", "", launch(one, allocate, []float32{0}), []string{"cannot call append"}},
		{"absent device", "nowhere", launch(one, negate, []float32{0}), []string{`error: gander: no device is named "nowhere"`}},
		{"wrong slice", "", launch(one, negate, []float64{0}), []string{"argument 1: a []float64 is given for a []float32"}},
		{"slice for a number", "", launch(one, saxpy, []float32{0}, 1, 1), []string{"argument 1: a []float32 is given for a float32"}},
		{"too few", "", launch(one, saxpy, float32(1)), []string{"takes 3 arguments"}},
		{"too many", "", launch(one, negate, []float32{0}, []float32{0}), []string{"takes 1 arguments"}},
		{"an array", "", launch(one, negate, new(array.Array[float32])), []string{"pass a slice"}},
		{"pointers", "", launch(one, negate, []*int{nil}), []string{"cannot hold a []*int"}},
		{"nil argument", "", launch(one, negate, nil), []string{"argument 1 is nil"}},
		{"nil kernel", "", launch(one, nil, []float32{0}), []string{"must be a function"}},
		{"bad grid", "", launch(gander.Range(-1), negate, []float32{0}), []string{"negative size"}},
		{"bad shape", "", launch(one, negate, gandertest.Shaped([]float32{0}, 2)), []string{"do not fill the shape [2]"}},
		{"bad tolerance", "", launch(one, negate, []float32{0}, gandertest.Tolerance(math.NaN())), []string{"a tolerance must be"}},
		{"nil computation", "", func(t testing.TB) { gandertest.Array[int](t, nil) }, []string{"is nil"}},
		{"empty", "", launch(gander.Range(0), saxpy, float32(1), []float32(nil), []float32{}), nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			if raceDetector && strings.HasPrefix(c.name, "race") {
				t.Skip("the race detector would fail the test")
			}
			got := record(t, c.devices, c.test)
			if c.want == nil && got != "" || slices.ContainsFunc(c.want, func(part string) bool { return !strings.Contains(got, part) }) {
				t.Errorf("got:\n%swant %q", got, c.want)
			}
		})
	}
}

// Where Go fuses, this passes only because the interpreter takes its place.
func TestGoMayFuse(t *testing.T) {
	const a = 1 + 0x1p-12
	y := []float32{-(1 + 0x1p-11)}
	got := record(t, "sound", launch(gander.Range(1), saxpy, float32(a), []float32{a}, y))
	if fused := y[0] != 0; fused != strings.HasPrefix(got, "log: sound agrees; the interpreter stands in for go, which fuses") || !fused && got != "" {
		t.Errorf("y is %v, and the report %q", y, got)
	}
}

func TestResultsComeBack(t *testing.T) {
	x := []int32{5, 0, 0, 0}
	gandertest.Launch(t, gander.Range(1), shift, x[1:], x[:3])
	if want := []int32{5, 6, 7, 8}; !slices.Equal(x, want) {
		t.Errorf("slices that overlap hold %v, want %v", x, want)
	}
	sums := gandertest.Array(t, func(dev *gander.Device) array.Expr[int32] { return array.CumSum(array.From(dev, x), 0) })
	if want := []int32{5, 11, 18, 26}; !slices.Equal(sums, want) {
		t.Errorf("got %v, want %v", sums, want)
	}
}

func TestImportsNothingHeavy(t *testing.T) {
	for path := range strings.FieldsSeq(importtest.List(t, "-deps", ".")) {
		if strings.HasPrefix(path, "golang.org/x/tools") || strings.HasPrefix(path, "gonum.org") || strings.Contains(path, "cobra") ||
			strings.Contains(path, "/internal/reduce") || path == "net/http" {
			t.Errorf("it imports %s", path)
		}
	}
}
