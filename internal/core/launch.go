package core

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device/plain"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/simt"
)

// launch is the state of one call of Launch. It is reused, so that a launch makes no garbage.
type launch struct {
	work
	words   []uint64 // behind Args
	buffers []*storage
	offsets []int64 // of each of buffers in Args
	partial []int64 // those of offsets whose arrays leave out some of their buffers
	entry   closure
	funcs   []funcArg
	key     []byte

	composites []compositeArg
}

type funcArg struct {
	closure
	typ    reflect.Type
	offset int64
}

var launches = sync.Pool{New: func() any { return new(launch) }}

func (l *launch) set(offset int64, x uint64) { l.words[offset/8] = x }

func (l *launch) resize(size int64) {
	l.words = slices.Grow(l.words, max(0, int(size/8)-len(l.words)))[:size/8]
	l.Args = wordBytes(l.words)
}

func (l *launch) end() {
	for _, s := range l.buffers {
		s.release()
	}
	clear(l.buffers)
	clear(l.uses)
	l.buffers, l.offsets, l.funcs, l.effects = l.buffers[:0], l.offsets[:0], l.funcs[:0], l.emptied()
	l.kernel, l.call, l.run, l.Queue = nil, nil, nil, nil
	clear(l.composites)
	l.composites, l.partial = l.composites[:0], l.partial[:0]
	launches.Put(l)
}

// Launch runs a kernel for each item of a grid.
func (d *Device) Launch(grid Grid, kernel any, args []any) error {
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	l := launches.Get().(*launch)
	defer l.end()
	return l.start(d, &grid, kernel, args)
}

func (l *launch) start(d *Device, grid *Grid, kernel any, args []any) error {
	if err := grid.Err(); err != nil {
		return err
	}
	typ := hidden(open(&kernel).typ)
	if typ == nil || typeFor(typ).Kind() != reflect.Func || open(&kernel).data == nil {
		return notAKernel(typeFor(typ))
	}
	l.entry = *(*closure)(open(&kernel).data)
	id := funcID{l.entry.code, typ}
	sig, err := d.kernels.signature(id)
	if err != nil {
		return err
	}
	if err := l.pack(d, sig, args); err != nil {
		return err
	}
	l.Extent, l.Group = grid.extent, grid.group
	for axis, n := range grid.extent {
		l.set(ir.ExtentArg+8*int64(axis), uint64(n))
	}
	p, err := d.program(l, id, sig, grid.rank)
	if err != nil || grid.empty() {
		return err
	}
	l.findEffects(&p.Plan)
	if l.kernel, err = p.choose(d, l); err != nil {
		return err
	}
	if done, err := d.launchSolo(&l.work); done {
		return err
	}
	if l.label = (label{name: p.title}); l.kernel == nil {
		l.call = d.functionCall(l, sig, p)
	}
	return d.submit(&l.work)
}

// pack fills the block of arguments, and takes hold of the arrays among them.
func (l *launch) pack(d *Device, sig *signature, args []any) error {
	if len(args) != len(sig.offsets) {
		return sig.countError(len(args))
	}
	l.resize(sig.size)
	clear(l.words)
	for i := range args {
		arg := open(&args[i])
		p, err := sig.packer(i, hidden(arg.typ))
		if err != nil {
			return err
		}
		data := arg.data
		if p.direct {
			data = unsafe.Pointer(&arg.data)
		}
		for _, m := range p.moves {
			switch from := unsafe.Add(data, m.from); m.kind {
			case moveSlice:
				if err := l.packSlice(d, (*Span)(hidden(*(*unsafe.Pointer)(from))), m.to); err != nil {
					return sig.argumentError(i, err)
				}
			case moveView:
				if err := l.packView(d, (*Span)(hidden(*(*unsafe.Pointer)(from))), m.to); err != nil {
					return sig.argumentError(i, err)
				}
			case moveComposite:
				if err := l.packComposite(d, (*Composite)(hidden(*(*unsafe.Pointer)(from))), m); err != nil {
					return err
				}
			case moveFunc:
				c := *(**closure)(from)
				if c == nil {
					return sig.argumentError(i, errors.New("the function is nil"))
				}
				l.funcs = append(l.funcs, funcArg{*c, m.typ, m.to})
			default:
				copy(l.Args[m.to:], unsafe.Slice((*byte)(from), m.size))
			}
		}
	}
	return nil
}

// hold acquires an array's storage until the launch ends.
func (l *launch) hold(d *Device, array *Span) error {
	if array == nil {
		return errors.New("the array is nil")
	}
	b, err := array.Buffer, array.Err
	switch {
	case err != nil:
		return err
	case b == nil:
		return errors.New("the array is the zero Array; make one with array.From or array.Zeros")
	case b.dev != d.processor:
		return fmt.Errorf("the array is on another device (%s) than the launch (%s)", b.dev.name, d.name)
	}
	if err := b.acquire(); err != nil {
		return err
	}
	l.buffers = append(l.buffers, b.storage)
	return nil
}

func (l *launch) packArray(d *Device, array *Span, offset int64) error {
	if array == nil {
		return l.hold(d, nil)
	}
	s := *array // the array may be on a stack, which any call may move
	if err := l.hold(d, &s); err != nil {
		return err
	}
	l.offsets = append(l.offsets, offset)
	l.set(offset, uint64(s.Buffer.address)+uint64(s.Offset))
	l.set(offset+8, uint64(s.Reach))
	l.set(offset+16, uint64(s.Reach))
	if s.Partial {
		l.partial = append(l.partial, offset)
	}
	if (int64(s.Buffer.address)+s.Offset)%ir.VectorSize != 0 {
		l.words[ir.LayoutArg/8] |= ir.Unaligned(offset)
	}
	return nil
}

func (l *launch) findEffects(plan *opt.Plan) {
	among := func(offsets []int64, offset int64) bool {
		return len(offsets) > 0 && offsets[0] == opt.AnyArray || slices.Contains(offsets, offset)
	}
	for i, s := range l.buffers {
		// Writing a part of a buffer keeps the rest, spoiled or not, as if it were read.
		if among(plan.Reads, l.offsets[i]) || slices.Contains(l.partial, l.offsets[i]) {
			l.reads = append(l.reads, s)
		}
		if among(plan.Writes, l.offsets[i]) {
			l.writes = append(l.writes, s)
			if !s.scratch && (slices.Contains(l.buffers[:i], s) || slices.Contains(l.buffers[i+1:], s)) {
				l.words[ir.LayoutArg/8] |= ir.Aliased
			}
		}
	}
	if !plan.Aborts {
		return
	}
	// A certain panic has taken the stores after it along, and their arrays would pass for good. They are
	// among those that the code leaves untouched. Counting those as read too keeps what they hold.
	for i, s := range l.buffers {
		if !among(plan.Reads, l.offsets[i]) && !among(plan.Writes, l.offsets[i]) && !l.onlyLoads(l.offsets[i]) {
			l.reads, l.writes = append(l.reads, s), append(l.writes, s)
		}
	}
}

// programKey gives the bytes that tell a device's programs apart.
func (l *launch) programKey(id funcID, rank int) []byte {
	shape := uint64(len(l.words))<<50 | uint64(rank)<<48 | uint64(l.Group[0])<<32 | uint64(l.Group[1])<<16 | uint64(l.Group[2])
	l.key = l.key[:0]
	for _, word := range [...]uint64{uint64(id.code), uint64(uintptr(id.typ)), shape} {
		l.key = binary.LittleEndian.AppendUint64(l.key, word)
	}
	for _, f := range l.funcs {
		l.key = binary.LittleEndian.AppendUint64(l.key, uint64(f.code))
	}
	for _, c := range l.composites {
		l.key = c.appendKey(l.key)
	}
	return l.key
}

// valueAt copies a value out of a block of arguments.
func valueAt(t reflect.Type, args []byte, offset int64) reflect.Value {
	v := reflect.New(t).Elem()
	if t.Size() > 0 {
		v.Set(reflect.NewAt(t, unsafe.Pointer(&args[offset])).Elem())
	}
	return v
}

// functionCall prepares a launch on the device "go". The block of arguments has Go's own layout.
func (d *Device) functionCall(l *launch, sig *signature, p *program) func() *PanicError {
	args := make([]reflect.Value, len(sig.offsets))
	for i, offset := range sig.offsets {
		t := sig.typ.In(i + 1)
		args[i] = valueAt(t, l.Args, offset)
		place := func(at int64, f reflect.Value) {
			if within := at - offset; within >= 0 && within < int64(t.Size()) {
				reflect.NewAt(f.Type(), unsafe.Add(args[i].Addr().UnsafePointer(), within)).Elem().Set(f)
			}
		}
		for _, f := range l.funcs {
			place(f.offset, funcValue(f.typ, f.closure))
		}
		for _, c := range l.composites {
			place(c.offset, c.function(l.Args))
		}
	}
	kernel, grid := funcValue(sig.typ, l.entry), simt.Grid{Extent: l.Extent, Group: l.Group}
	return func() *PanicError {
		result := plain.Call(kernel, args, grid, p.Cooperative)
		var text strings.Builder
		for _, line := range result.Lines {
			text.WriteString(line.Text)
		}
		d.print(text.String())
		if e := result.Panic; e != nil {
			return &PanicError{Kernel: p.Name, File: e.File, Line: e.Line, Item: e.Item, Message: e.Message}
		}
		return nil
	}
}
