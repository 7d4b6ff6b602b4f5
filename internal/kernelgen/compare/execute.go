package compare

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/kernelgen"
	"github.com/gander-gpu/gander/internal/kernelgen/lib"
)

// execute runs one launch on fresh arrays.
func execute(dev *gander.Device, function any, launch kernelgen.Launch) (o outcome) {
	defer func() {
		if r := recover(); r != nil {
			o = outcome{err: fmt.Errorf("the library panicked: %v", r)}
		}
	}()
	args := make([]any, len(launch.Args))
	arrays := make([]*deviceArray, len(launch.Args))
	uploaded := map[*kernelgen.Buffer]*deviceArray{}
	upload := func(i int, b *kernelgen.Buffer) *deviceArray {
		if uploaded[b] == nil {
			arrays[i] = uploaders[reflect.TypeOf(b.Data).Elem()](dev, b.Data)
			uploaded[b] = arrays[i]
		}
		return uploaded[b]
	}
	for i, arg := range launch.Args {
		switch arg := arg.(type) {
		case *kernelgen.Buffer:
			args[i] = upload(i, arg).plain
		case kernelgen.Boxed:
			args[i] = upload(i, arg.Buffer).boxed
		default:
			args[i] = arg
		}
	}
	defer func() {
		for _, a := range uploaded {
			a.free()
		}
	}()

	grid := gander.Range(launch.Range...)
	if launch.Group != nil {
		grid = grid.Group(launch.Group...)
	}
	if err := gander.Launch(dev, grid, function, args...); err != nil {
		return outcome{err: err}
	}
	err := dev.Sync()
	if p, ok := errors.AsType[*gander.PanicError](err); ok {
		return outcome{panic: p}
	}
	o.arrays = make([]any, len(arrays))
	for i, a := range arrays {
		if a != nil && err == nil {
			o.arrays[i], err = a.read()
		}
	}
	o.err = err
	return o
}

// A deviceArray hides the element type of an array.
type deviceArray struct {
	plain, boxed any // as arguments for a slice and for a lib.Boxed
	read         func() (any, error)
	free         func()
}

type uploader func(dev *gander.Device, data any) *deviceArray

// uploaders has an entry for each of kernelgen.ElementTypes.
var uploaders = map[reflect.Type]uploader{}

func support[T any]() {
	type boxed struct {
		Tag  uint8
		Data *array.Array[T]
	}
	uploaders[reflect.TypeFor[T]()] = func(dev *gander.Device, data any) *deviceArray {
		x := array.From(dev, data.([]T))
		return &deviceArray{x, boxed{Data: x}, func() (any, error) { return x.Read() }, func() { x.Free() }}
	}
}

func init() {
	for _, add := range []func(){
		support[int], support[int8], support[int16], support[int32], support[int64],
		support[uint], support[uint8], support[uint16], support[uint32], support[uint64], support[uintptr],
		support[float32], support[float64], support[complex64], support[complex128], support[bool],
		support[lib.Level], support[lib.Count], support[lib.Offset], support[lib.Meters], support[lib.Ratio],
		support[lib.Phase], support[lib.Flag], support[lib.Vector], support[lib.Point], support[lib.Quad],
		support[lib.Padded], support[lib.Body], support[lib.Wave], support[lib.Pair[uint8]], support[lib.Pair[float64]],
	} {
		add()
	}
}
