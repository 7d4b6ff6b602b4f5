package devicetest

import (
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
)

// apply is the kernel behind the tests of the language. Its operands come from memory, so the
// compiler cannot fold f away, and neighbouring items take different paths through f.
func apply[In, Out any](t kernel.Thread, f func(In) Out, src []In, dst []Out) {
	i := t.Index()
	dst[i] = f(src[i])
}

// agree checks that f gives on every device what it gives on the host.
func agree[In, Out any](t *testing.T, name string, inputs []In, f func(In) Out) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		want := mapped(inputs, f)
		each(t, func(t *testing.T, dev *gander.Device) { checkApply(t, dev, f, inputs, want) })
	})
}

// gives checks that f gives want on every device.
func gives[In, Out any](t *testing.T, name string, inputs []In, want []Out, f func(In) Out) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		each(t, func(t *testing.T, dev *gander.Device) { checkApply(t, dev, f, inputs, want) })
	})
}

func checkApply[In, Out any](t *testing.T, dev *gander.Device, f func(In) Out, inputs []In, want []Out) {
	t.Helper()
	dst := zeros[Out](t, dev, len(inputs))
	launch(t, dev, gander.Range(len(inputs)), apply[In, Out], f, upload(t, dev, inputs), dst)
	got := read(t, dst)
	for _, i := range mismatches(t, got, want) {
		t.Errorf("f(%+v):\n got %+v\nwant %+v", inputs[i], got[i], want[i])
	}
}

// panics is [agree] for a function that panics on some inputs. Those that do not must give the same
// results, and the others the same wording, file and line.
func panics[In, Out any](t *testing.T, name string, inputs []In, f func(In) Out) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		var good, bad []In
		for _, x := range inputs {
			if hostPanic(func() { f(x) }) == (fault{}) {
				good = append(good, x)
			} else {
				bad = append(bad, x)
			}
		}
		if len(good) == 0 || len(bad) == 0 {
			t.Fatalf("%d inputs panic and %d do not; the test needs both", len(bad), len(good))
		}
		each(t, func(t *testing.T, dev *gander.Device) {
			checkApply(t, dev, f, good, mapped(good, f))
			// Each bad input in turn is the lowest, at a new place, with the later ones behind it.
			for k, x := range bad {
				want := hostPanic(func() { f(x) })
				want.item = k * 29 % 300
				batch := append(slices.Repeat(good[:1], want.item), bad[k:]...)
				src, dst := upload(t, dev, batch), zeros[Out](t, dev, len(batch))
				must(t, gander.Launch(dev, gander.Range(len(batch)), apply[In, Out], f, src, dst))
				if got := faultOf(t, dev.Sync()); got != want {
					t.Fatalf("f(%+v):\n got %+v\nwant %+v", x, got, want)
				}
			}
		})
	})
}

// A fault is the part of a panic that all devices must agree on.
type fault struct {
	file       string
	line, item int
	message    string
}

func faultOf(t *testing.T, err error) fault {
	t.Helper()
	p := asPanic(t, err)
	return fault{p.File, p.Line, p.Item, p.Message}
}

// hostPanic returns how f panics in plain Go, at the innermost frame in this suite, or the zero fault.
func hostPanic(f func()) (result fault) {
	_, self, _, _ := runtime.Caller(0)
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		for depth := 1; ; depth++ {
			if _, file, line, ok := runtime.Caller(depth); !ok || strings.HasPrefix(file, path.Dir(self)) {
				result = fault{file: path.Base(file), line: line, message: fmt.Sprint(r)}
				return
			}
		}
	}()
	f()
	return fault{}
}

// lineOf returns the one line of a file of this suite that ends with the given comment.
func lineOf(t *testing.T, file, comment string) int {
	t.Helper()
	text, err := source.ReadFile(file)
	must(t, err)
	marker := "// " + comment + "\n"
	if n := strings.Count(string(text), marker); n != 1 {
		t.Fatalf("%s has %d lines marked %q", file, n, comment)
	}
	before, _, _ := strings.Cut(string(text), marker)
	return strings.Count(before, "\n") + 1
}

//go:noinline
func multiplyAdd(a, b, c float32) float32 { return a*b + c }

// needReferenceGo skips a test whose answer Go leaves to the processor, unless the host gives the
// reference answer.
func needReferenceGo(t *testing.T) {
	t.Helper()
	if runtime.GOARCH != "amd64" || multiplyAdd(1+0x1p-12, 1+0x1p-12, -1-0x1p-11) != 0 {
		t.Skip("the reference is Go on amd64 without fused multiply-add")
	}
}

func expectFault(t *testing.T, err error, want fault) {
	t.Helper()
	if got := faultOf(t, err); got != want {
		t.Errorf("panic:\n got %+v\nwant %+v", got, want)
	}
}

// expectPanic is [expectFault] where any panic will do.
func expectPanic(t *testing.T, err error) {
	t.Helper()
	faultOf(t, err)
}

func outOfRange(index, length int) string {
	return fmt.Sprintf("runtime error: index out of range [%d] with length %d", index, length)
}
