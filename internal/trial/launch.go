package trial

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/alike"
	"github.com/gander-gpu/gander/internal/core"
)

// A Launch is a launch whose arrays are slices of the host. Running it changes none of them.
type Launch struct {
	Range, Group []int // the latter is nil for the default
	Kernel       any
	Args         []reflect.Value // they can be set
	Slices       []*Slice        // all that are in Args
}

// A Slice is an argument, or a part of one.
type Slice struct {
	reflect.Value        // it can be set
	Name          string // for messages
	Shape         []int  // if it was given one
}

// Shaped is a slice with the shape that a view of it is to have.
type Shaped struct {
	Data  any
	Shape []int
}

// NewLaunch checks the slices among a launch's arguments, and leaves the rest to the launch itself.
func NewLaunch(grid gander.Grid, kernel any, args []any) (*Launch, error) {
	g := (*core.Grid)(unsafe.Pointer(&grid)) // all that a Grid holds
	if err := g.Err(); err != nil {
		return nil, err
	}
	l := &Launch{Kernel: kernel}
	l.Range, l.Group = g.Sizes()
	for i, arg := range args {
		name, shape := fmt.Sprint("argument ", i+1), []int(nil)
		if s, ok := arg.(Shaped); ok {
			arg, shape = s.Data, slices.Clone(s.Shape)
		}
		if arg == nil {
			return nil, fmt.Errorf("%s is nil", name)
		}
		v := reflect.New(reflect.TypeOf(arg)).Elem()
		v.Set(reflect.ValueOf(arg))
		held := slicesIn(v, name)
		if err := checkArgument(reflect.TypeOf(kernel), i+1, v.Type(), held); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if shape != nil {
			if held[0].Shape = shape; !fills(v.Len(), shape) {
				return nil, fmt.Errorf("%s: %d elements do not fill the shape %v", name, v.Len(), shape)
			}
		}
		l.Args, l.Slices = append(l.Args, v), append(l.Slices, held...)
	}
	return l, nil
}

func fills(n int, shape []int) bool {
	volume := 1.0 // which cannot wrap
	for _, size := range shape {
		volume *= float64(size)
	}
	return volume == float64(n) && !slices.ContainsFunc(shape, func(size int) bool { return size < 0 })
}

func checkArgument(kernel reflect.Type, i int, arg reflect.Type, held []*Slice) error {
	if arg.Kind() == reflect.Pointer {
		return fmt.Errorf("a %v is given; each device needs its own arrays, so pass a slice", arg)
	}
	for _, s := range held {
		if !core.IsPlain(s.Type().Elem()) {
			return fmt.Errorf("a device cannot hold a %v", s.Type())
		}
	}
	if len(held) == 0 || kernel == nil || kernel.Kind() != reflect.Func || i >= kernel.NumIn() {
		return nil
	}
	if param := kernel.In(i); !arg.AssignableTo(param) && (arg.Kind() != reflect.Slice || arg.Elem() != core.ViewElem(param)) {
		return fmt.Errorf("a %v is given for a %v", arg, param)
	}
	return nil
}

// Parts gives the fields or elements of a struct or an array, in a form that can be set even if they
// are not exported, each with its selector.
func Parts(v reflect.Value) (parts []reflect.Value, selectors []string) {
	add := func(part reflect.Value, selector string) {
		parts, selectors = append(parts, reflect.NewAt(part.Type(), part.Addr().UnsafePointer()).Elem()), append(selectors, selector)
	}
	for i := 0; v.Kind() == reflect.Struct && i < v.NumField(); i++ {
		add(v.Field(i), "."+v.Type().Field(i).Name)
	}
	for i := 0; v.Kind() == reflect.Array && i < v.Len(); i++ {
		add(v.Index(i), fmt.Sprintf("[%d]", i))
	}
	return parts, selectors
}

func slicesIn(v reflect.Value, name string) (held []*Slice) {
	if v.Kind() == reflect.Slice {
		return []*Slice{{Value: v, Name: name}}
	}
	parts, selectors := Parts(v)
	for i, part := range parts {
		held = append(held, slicesIn(part, name+selectors[i])...)
	}
	return held
}

// A Stretch is memory that one slice covers, or several that overlap.
type Stretch struct {
	Bytes  []byte
	Slices []*Slice
}

// Offset gives the bytes before one of its slices.
func (s Stretch) Offset(slice *Slice) int64 {
	return int64(slice.Pointer() - s.Slices[0].Pointer())
}

// Stretches groups the slices by the memory that they share.
func (l *Launch) Stretches() (all []Stretch) {
	byAddress := func(a, b *Slice) int { return cmp.Or(cmp.Compare(a.Pointer(), b.Pointer()), a.Len()-b.Len()) }
	for _, s := range slices.SortedStableFunc(slices.Values(l.Slices), byAddress) {
		data, last := alike.Bytes(s.Value), len(all)-1
		if last < 0 || all[last].Offset(s) >= int64(len(all[last].Bytes)) {
			all = append(all, Stretch{data, []*Slice{s}})
			continue
		}
		joined := &all[last]
		size := max(int64(len(joined.Bytes)), joined.Offset(s)+int64(len(data)))
		joined.Bytes, joined.Slices = unsafe.Slice(&joined.Bytes[0], size), append(joined.Slices, s)
	}
	return all
}

// Run launches the kernel on copies of the slices, which overlap as they do, and gives what it leaves in each.
func (l *Launch) Run(dev *gander.Device) ([]Array, error) {
	d, spans := (*core.Device)(dev), map[*Slice]*core.Span{}
	for _, stretch := range l.Stretches() {
		buffer, err := d.Alloc(int64(len(stretch.Bytes)))
		if err != nil {
			return nil, err
		}
		defer buffer.Free()
		if err := d.Write(buffer, 0, stretch.Bytes); err != nil {
			return nil, err
		}
		for _, s := range stretch.Slices {
			spans[s] = &core.Span{Buffer: buffer, Offset: stretch.Offset(s), Reach: s.Len(), Shape: s.Shape, Partial: len(stretch.Slices) > 1}
			if s.Shape == nil {
				spans[s].Shape = []int{s.Len()}
			}
		}
	}
	args, rest := make([]any, len(l.Args)), l.Slices
	for i, arg := range l.Args {
		args[i] = withArrays(arg, func() (span *core.Span) {
			span, rest = spans[rest[0]], rest[1:]
			return span
		}).Interface()
	}
	grid := gander.Range(l.Range...)
	if l.Group != nil {
		grid = grid.Group(l.Group...)
	}
	if err := gander.Launch(dev, grid, l.Kernel, args...); err != nil {
		return nil, err
	}
	arrays := make([]Array, len(l.Slices))
	for i, s := range l.Slices {
		arrays[i] = Array{s.Name, spans[s].Shape, reflect.MakeSlice(s.Type(), s.Len(), s.Len())}
		if s.Shape == nil && fills(s.Len(), l.Range) {
			arrays[i].Shape = l.Range
		}
		if err := spans[s].Buffer.Read(context.Background(), alike.Bytes(arrays[i].Data), spans[s].Offset); err != nil {
			return nil, err
		}
	}
	return arrays, nil
}

// withArrays gives a value like v, with the next array in the place of each slice.
func withArrays(v reflect.Value, next func() *core.Span) reflect.Value {
	if v.Kind() == reflect.Slice {
		return reflect.ValueOf(next())
	}
	if len(slicesIn(v, "")) == 0 {
		return v
	}
	parts, _ := Parts(v)
	var fields []reflect.StructField
	for i := range parts {
		if parts[i] = withArrays(parts[i], next); v.Kind() == reflect.Struct {
			field := v.Type().Field(i)
			fields = append(fields, reflect.StructField{Name: field.Name, PkgPath: field.PkgPath, Type: parts[i].Type()})
		}
	}
	t := reflect.ArrayOf(len(parts), parts[0].Type())
	if v.Kind() == reflect.Struct {
		t = reflect.StructOf(fields)
	}
	like := reflect.New(t).Elem()
	places, _ := Parts(like)
	for i, place := range places {
		place.Set(parts[i])
	}
	return like
}
