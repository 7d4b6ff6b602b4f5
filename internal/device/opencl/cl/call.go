package cl

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/native"
)

// Status is the code of a failure.
type Status int32

func (s Status) Error() string {
	if name, ok := statusNames[s]; ok {
		return name
	}
	return fmt.Sprint("OpenCL error ", int32(s))
}

// Function is one of OpenCL's. Pointers are passed to it as to [native.Func.Call].
type Function struct {
	name string
	native.Func
}

var declared []*Function

// Declare names a function for [Load] to find. It is for the initialisers of package-level variables.
func Declare(name string) *Function {
	f := &Function{name: name}
	declared = append(declared, f)
	return f
}

// Load opens the system's loader, once. That starts no driver yet.
var Load = sync.OnceValue(func() error {
	name := "libOpenCL.so.1"
	if runtime.GOOS == "windows" {
		name = "OpenCL.dll"
	}
	library, err := native.Open(name)
	for _, f := range declared {
		if err == nil {
			f.Func, err = library.Func(f.name)
		}
	}
	return err
})

// Extension finds a function that only some platforms have.
func Extension(platform uintptr, name string) (*Function, error) {
	address := GetExtensionFunctionAddressForPlatform.Call(platform, uintptr(unsafe.Pointer(native.Text(name))))
	if address == 0 {
		return nil, fmt.Errorf("the driver lacks %s", name)
	}
	return &Function{name, native.Func(address)}, nil
}

func (f *Function) check(status Status) error {
	if status == 0 {
		return nil
	}
	return fmt.Errorf("%s: %w", f.name, status)
}

// Do calls a function that returns its status.
//
//go:uintptrescapes
func (f *Function) Do(args ...uintptr) error { return f.check(Status(f.CallWith(args))) }

// Make calls a function that returns a handle, and whose last parameter, left out here, takes its status.
//
//go:uintptrescapes
func (f *Function) Make(args ...uintptr) (uintptr, error) {
	status := new(Status)
	var pin runtime.Pinner
	pin.Pin(status)
	defer pin.Unpin()
	handle := f.CallWith(append(slices.Clip(args), uintptr(unsafe.Pointer(status))))
	return handle, f.check(*status)
}

// List asks one of the functions clGet...Info for an array. The arguments end with what is asked.
func List[T uintptr | uint64 | uint32 | int32 | byte](f *Function, args ...uintptr) ([]T, error) {
	var pin runtime.Pinner
	defer pin.Unpin()
	size := new(uintptr)
	pin.Pin(size)
	if err := f.Do(append(slices.Clip(args), 0, 0, uintptr(unsafe.Pointer(size)))...); err != nil {
		return nil, err
	}
	n := *size / unsafe.Sizeof(T(0))
	list := make([]T, n+1)
	pin.Pin(&list[0])
	return list[:n], f.Do(append(slices.Clip(args), *size, uintptr(unsafe.Pointer(&list[0])), 0)...)
}

// Number is [List] for one number.
func Number[T uintptr | uint64 | uint32 | int32](f *Function, args ...uintptr) (T, error) {
	var pin runtime.Pinner
	defer pin.Unpin()
	x := new(T)
	pin.Pin(x)
	err := f.Do(append(slices.Clip(args), unsafe.Sizeof(*x), uintptr(unsafe.Pointer(x)), 0)...)
	return *x, err
}

// String is [List] for text.
func String(f *Function, args ...uintptr) (string, error) {
	text, err := List[byte](f, args...)
	return strings.Trim(string(text), "\x00 \n"), err
}
