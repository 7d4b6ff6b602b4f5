package filetest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
)

// Python runs the Python that $GANDER_PYTHON names, and gives its output. Without one the test is skipped,
// or fails in CI.
func Python(t testing.TB, args ...string) string {
	t.Helper()
	python := os.Getenv("GANDER_PYTHON")
	if python == "" {
		const need = "set GANDER_PYTHON to a Python that has numpy, ml_dtypes, safetensors and pillow"
		if os.Getenv("CI") == "true" {
			t.Fatal(need)
		}
		t.Skip(need)
	}
	var complaints strings.Builder
	cmd := exec.Command(python, args...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, &complaints)
	}
	return string(out)
}

// Device opens a device for the length of a test.
func Device(t testing.TB, name string) *gander.Device {
	t.Helper()
	dev := Must(gander.Open(name))(t)
	t.Cleanup(func() { Check(t, dev.Close()) })
	return dev
}

// Check ends a test at an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Must is [Check] for a call that gives a value too.
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		Check(t, err)
		return value
	}
}

// Fails fails a test unless an error's text has the given part.
func Fails(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("the error is %v, and should say %q", err, part)
	}
}

// File writes a temporary file, and gives its path.
func File(t testing.TB, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	Check(t, os.WriteFile(path, data, 0o600))
	return path
}

// Bytes gives the memory of a slice.
func Bytes[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(*new(T))))
}

// Holds fails a test unless x has the given shape and, bit for bit, the given elements.
func Holds[T any](t testing.TB, x array.Expr[T], want []T, shape ...int) {
	t.Helper()
	got := Must(x.Read())(t)
	if !slices.Equal(x.Shape(), shape) || !bytes.Equal(Bytes(got), Bytes(want)) {
		t.Errorf("got %v of the shape %v, want %v of the shape %v", got[:min(len(got), 24)], x.Shape(), want[:min(len(want), 24)], shape)
	}
}

// Allocated gives the bytes that the process takes from Go's heap while f runs. The memory of the devices
// go and cpu counts. Small objects are counted late, so it is good to about a megabyte.
func Allocated(f func()) uint64 {
	total := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	before := total()
	f()
	return total() - before
}

// Rewriter gives the path of a temporary file, and a quick way to change its content, as a fuzzer needs.
func Rewriter(t testing.TB) (path string, rewrite func(testing.TB, []byte)) {
	file := Must(os.Create(filepath.Join(t.TempDir(), "file")))(t)
	t.Cleanup(func() { Check(t, file.Close()) })
	return file.Name(), func(t testing.TB, data []byte) {
		Must(file.WriteAt(data, 0))(t)
		Check(t, file.Truncate(int64(len(data))))
	}
}
