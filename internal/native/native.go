package native

import (
	"errors"
	"fmt"
	"unsafe"
)

// Library is a loaded library. It is never unloaded.
type Library struct{ handle uintptr }

// Open loads the first of the named libraries that the system's linker finds.
func Open(names ...string) (Library, error) {
	var errs []error
	for _, name := range names {
		handle, err := open(name)
		if err == nil {
			return Library{handle}, nil
		}
		errs = append(errs, err)
	}
	return Library{}, errors.Join(errs...)
}

// Func is the address of a C function, or of a variable.
type Func uintptr

// Func finds a symbol.
func (l Library) Func(name string) (Func, error) {
	address, err := lookup(l.handle, name)
	if err != nil {
		return 0, fmt.Errorf("finding %s: %w", name, err)
	}
	return Func(address), nil
}

// Call calls a function whose parameters are all integers or pointers. Convert a pointer in the call
// itself, as in f.Call(uintptr(unsafe.Pointer(&x))): then what it points to stays in place until the
// call returns. Only as many bits of the result mean anything as its C type has.
//
//go:uintptrescapes
func (f Func) Call(args ...uintptr) uintptr { return call(uintptr(f), args) }

// CallWith is [Func.Call] with no allocation, for arguments whose memory the caller keeps on the heap.
func (f Func) CallWith(args []uintptr) uintptr { return call(uintptr(f), args) }

// String copies a C string, which may be nil.
func String(p *byte) string {
	n := 0
	for p != nil && *(*byte)(unsafe.Add(unsafe.Pointer(p), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(p, n))
}

// Pointer converts an address that a library gave.
func Pointer[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

// Text gives s as a C string.
func Text(s string) *byte { return &append([]byte(s), 0)[0] }
