package devicetest

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/num"
)

// A buffer is a slice argument of [check]: what it holds before the launch and what it must hold after.
type buffer[T any] struct{ before, after []T }

func in[T any](data []T) buffer[T]             { return buffer[T]{data, data} }
func out[T any](want []T) buffer[T]            { return buffer[T]{make([]T, len(want)), want} }
func inout[T any](before, after []T) buffer[T] { return buffer[T]{before, after} }

type binder interface {
	bind(t *testing.T, dev *gander.Device) (arg any, verify func())
}

func (b buffer[T]) bind(t *testing.T, dev *gander.Device) (arg any, verify func()) {
	x := upload(t, dev, b.before)
	return x, func() {
		t.Helper()
		expect(t, x, b.after)
	}
}

// check launches a kernel on dev and compares each of its buffers with what it must hold.
func check(t *testing.T, dev *gander.Device, grid gander.Grid, kernel any, args ...any) {
	t.Helper()
	args = slices.Clone(args)
	var verifiers []func()
	for i, arg := range args {
		if b, ok := arg.(binder); ok {
			var verify func()
			args[i], verify = b.bind(t, dev)
			verifiers = append(verifiers, verify)
		}
	}
	launch(t, dev, grid, kernel, args...)
	for _, verify := range verifiers {
		verify()
	}
}

// checkEach is [check] on every device, as a subtest.
func checkEach(t *testing.T, name string, grid gander.Grid, kernel any, args ...any) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		each(t, func(t *testing.T, dev *gander.Device) { check(t, dev, grid, kernel, args...) })
	})
}

// launch runs a kernel that must succeed, and waits for it.
func launch(t *testing.T, dev *gander.Device, grid gander.Grid, kernel any, args ...any) {
	t.Helper()
	must(t, gander.Launch(dev, grid, kernel, args...))
	must(t, dev.Sync())
}

func upload[T any](t *testing.T, dev *gander.Device, data []T) *array.Array[T] {
	t.Helper()
	return own(t, array.From(dev, data))
}

func zeros[T any](t *testing.T, dev *gander.Device, shape ...int) *array.Array[T] {
	t.Helper()
	return own(t, array.Zeros[T](dev, shape...))
}

// own frees x when the test ends.
func own[T any](t *testing.T, x *array.Array[T]) *array.Array[T] {
	t.Helper()
	must(t, x.Err())
	t.Cleanup(func() { x.Free() })
	return x
}

func read[T any](t *testing.T, x *array.Array[T]) []T {
	t.Helper()
	data, err := x.Read()
	must(t, err)
	return data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// asPanic returns the kernel's panic that err must be.
func asPanic(t *testing.T, err error) *gander.PanicError {
	t.Helper()
	p, ok := errors.AsType[*gander.PanicError](err)
	if !ok {
		t.Fatalf("got error %v, want a kernel's panic", err)
	}
	return p
}

// expect checks that x holds want.
func expect[T any](t *testing.T, x *array.Array[T], want []T) {
	t.Helper()
	got := read(t, x)
	for _, i := range mismatches(t, got, want) {
		t.Errorf("element %d of %T:\n got %+v\nwant %+v", i, got, got[i], want[i])
	}
}

// mismatches returns the first few places where got differs from want.
func mismatches[T any](t *testing.T, got, want []T) (places []int) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d elements, want %d", len(got), len(want))
	}
	if bytes.Equal(memory(got), memory(want)) {
		return nil
	}
	for i := 0; i < len(got) && len(places) < 4; i++ {
		if !sameBits(reflect.ValueOf(&got[i]).Elem(), reflect.ValueOf(&want[i]).Elem()) {
			places = append(places, i)
		}
	}
	return places
}

func memory[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(reflect.TypeFor[T]().Size()))
}

// sameBits compares addressable values bit for bit, except that padding does not count and any NaN
// equals any other.
func sameBits(a, b reflect.Value) bool {
	p, q := a.Addr().UnsafePointer(), b.Addr().UnsafePointer()
	switch a.Type() {
	case reflect.TypeFor[num.Float16]():
		return sameFloat(num.Convert[float64](*(*num.Float16)(p)), num.Convert[float64](*(*num.Float16)(q)))
	case reflect.TypeFor[num.BFloat16]():
		return sameFloat(num.Convert[float64](*(*num.BFloat16)(p)), num.Convert[float64](*(*num.BFloat16)(q)))
	}
	var parts int
	var part func(reflect.Value, int) reflect.Value
	switch a.Kind() {
	case reflect.Float32, reflect.Float64:
		return sameFloat(a.Float(), b.Float())
	case reflect.Complex64, reflect.Complex128:
		return sameFloat(real(a.Complex()), real(b.Complex())) && sameFloat(imag(a.Complex()), imag(b.Complex()))
	case reflect.Struct:
		parts, part = a.NumField(), reflect.Value.Field
	case reflect.Array:
		parts, part = a.Len(), reflect.Value.Index
	default: // by bytes, since == need not notice a bool that is neither 0 nor 1
		return bytes.Equal(unsafe.Slice((*byte)(p), a.Type().Size()), unsafe.Slice((*byte)(q), a.Type().Size()))
	}
	for i := range parts {
		if !sameBits(part(a, i), part(b, i)) {
			return false
		}
	}
	return true
}

func sameFloat(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}
