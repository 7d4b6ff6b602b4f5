package runtimetest

import (
	"embed"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/kernel"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// step does not commute with itself, so its results show the order in which launches ran.
func step(t kernel.Thread, k int32, x []int32) { x[t.Index()] = 3*x[t.Index()] + k }

func stepped(x int32, ks ...int32) int32 {
	for _, k := range ks {
		x = 3*x + k
	}
	return x
}

func divide(t kernel.Thread, by, out []int32) { out[t.Index()] = 12 / by[t.Index()] }

func fill(t kernel.Thread, v int32, out []int32) { out[t.Index()] = v }

func run(dev *gander.Device, kernel any, k int32, x *array.Array[int32]) error {
	return gander.Launch(dev, gander.Range(x.Len()), kernel, k, x)
}

func ok(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func holds[T comparable](t *testing.T, x array.Expr[T], want ...T) {
	t.Helper()
	if got, err := x.Read(); err != nil || !slices.Equal(got, want) {
		t.Fatalf("got %v, %v; want %v", got[:min(len(got), 16)], err, want[:min(len(want), 16)])
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got the error %v, want one with %q", err, want)
	}
}

const byZero = "integer divide by zero"

func newStream(t *testing.T, dev *gander.Device) *gander.Device {
	t.Helper()
	s, err := dev.NewStream()
	ok(t, err)
	t.Cleanup(func() { ok(t, s.Close()) })
	return s
}

// eachFresh runs test on a device of its own of each kind, whose memory and streams no other test has used.
func eachFresh(t *testing.T, test func(t *testing.T, dev *gander.Device)) {
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) { test(t, open(t, b.Name)) })
}

func open(t *testing.T, name string) *gander.Device {
	t.Helper()
	dev, err := gander.Open(name)
	ok(t, err)
	t.Cleanup(func() { ok(t, dev.Close()) })
	return dev
}

func counting(n int) []int32 {
	xs := make([]int32, n)
	for i := range xs {
		xs[i] = int32(i)
	}
	return xs
}
