package foreign

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
)

// A Kernel is a kernel of a PTX module, loaded on one card. It is unloaded when it is dropped.
type Kernel struct {
	name       string
	entry      *core.Entry
	parameters []parameter
	offsets    []int
	words      int
}

// LoadPTX loads a kernel on a "cuda" device, from text such as `nvcc -ptx` writes. Its name is the one after
// .entry, which C++ mangles unless the kernel is extern "C".
func LoadPTX(dev *gander.Device, ptx, name string) (*Kernel, error) {
	ptx = strings.TrimRight(strings.TrimPrefix(ptx, "\uFEFF"), "\x00")
	parameters, err := parametersOf(ptx, name)
	if err != nil {
		return nil, err
	}
	k := &Kernel{name: name, parameters: parameters}
	for _, p := range parameters {
		k.offsets, k.words = append(k.offsets, 8*k.words), k.words+(p.size+7)/8
	}
	if k.entry, err = (*core.Device)(dev).LoadEntry([]byte(ptx), name, k.offsets); err != nil {
		return nil, err
	}
	return k, nil
}

// Launch runs the kernel in a stream of its device, with the given bytes of dynamic shared memory.
// The last size of the grid is x. As in CUDA, whole groups run, so the kernel must check its own bounds.
//
// A pointer parameter takes a contiguous array, which the kernel is taken to read and write. Any other takes a
// number, or a struct or array of them, of its size: int32 for C's int.
func (k *Kernel) Launch(dev *gander.Device, grid gander.Grid, shared int, args ...any) error {
	if k == nil || k.entry == nil {
		return errors.New("gander: the kernel is nil, or did not come from LoadPTX")
	}
	if len(args) != len(k.parameters) {
		return fmt.Errorf("gander: kernel %s takes %d arguments, and %d are given", k.name, len(k.parameters), len(args))
	}
	words, arrays := make([]uint64, k.words), make([]*core.Span, len(args))
	for i, arg := range args {
		t := reflect.TypeOf(arg)
		a, isArray := arg.(Array)
		if isArray {
			t = reflect.TypeFor[uint64]()
		}
		var err error
		switch p := k.parameters[i]; {
		case t == nil || !core.IsPlain(t) || !p.takes(t):
			err = fmt.Errorf("its parameter is %s, of %d bytes, and a %T is given", p.typ, p.size, arg)
		case isArray:
			arrays[i], err = spanOf(a)
		default:
			reflect.NewAt(t, unsafe.Pointer(&words[k.offsets[i]/8])).Elem().Set(reflect.ValueOf(arg))
		}
		if err != nil {
			return core.ArgumentError(k.name, i, err)
		}
	}
	return (*core.Device)(dev).LaunchEntry(k.entry, core.Grid(grid), int64(shared), words, arrays)
}
