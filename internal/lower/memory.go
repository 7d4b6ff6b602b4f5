package lower

import (
	"go/types"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// value is a Go value: its leaves, or for a large one the address of a copy that never changes.
type value []*ir.Value

// operand is a Go value that may not have been read from memory yet.
type operand struct {
	typ    types.Type
	addr   *ir.Value // where it is, or nil
	stable bool      // nothing changes the memory at addr
	val    value
	// members are the parts of a package-level struct or array, which are joined only if all are needed.
	members []datum
}

func (f *function) held(t types.Type, v value) operand {
	if f.shape(t).large {
		return operand{typ: t, addr: v[0], stable: true}
	}
	return operand{typ: t, val: v}
}

func (f *function) local(t types.Type) *ir.Value {
	return f.Emit(ir.Local, ir.Ptr, uint64(f.shape(t).size))
}

func (f *function) load(x operand) value {
	s := f.shape(x.typ)
	switch {
	case x.members != nil:
		return f.join(x)
	case x.addr == nil:
		return x.val
	case s.large && (x.stable || x.addr.Object().Op == ir.Global):
		return value{x.addr}
	case s.large:
		p := f.local(x.typ)
		f.copyMemory(x.typ, p, x.addr)
		return value{p}
	}
	v := make(value, len(s.leaves))
	for i, l := range s.leaves {
		v[i] = f.loadLeaf(l, f.Field(x.addr, l.offset))
	}
	return v
}

func (f *function) loadLeaf(l leaf, p *ir.Value) *ir.Value {
	return f.wrap(l, f.Load(l.typ, l.size, 0, p))
}

// wrap brings an integer back into the range of an 8- or 16-bit type.
func (f *function) wrap(l leaf, x *ir.Value) *ir.Value {
	switch {
	case l.typ != ir.I32 || l.size == 4:
		return x
	case l.signed:
		return f.Pure(ir.SignExt, ir.I32, 0, uint64(8*l.size), x)
	}
	return f.OpInt(ir.And, x, 1<<(8*l.size)-1)
}

func (f *function) store(t types.Type, p *ir.Value, v value) {
	s := f.shape(t)
	if s.large {
		f.copyMemory(t, p, v[0])
		return
	}
	for i, l := range s.leaves {
		f.Store(l.size, f.Field(p, l.offset), v[i])
	}
}

// maxFunctionSize stops structs of structs, whose fields can double with each line of source.
const maxFunctionSize = 500_000

// eachPart visits the small parts of a t that lies at each of the addresses.
func (f *function) eachPart(t types.Type, addrs []*ir.Value, carried []*ir.Var, visit func(t types.Type, addrs []*ir.Value)) {
	s := f.shape(t)
	if !s.large {
		visit(t, addrs)
		return
	}
	within := func(t types.Type, move func(*ir.Value) *ir.Value) {
		moved := make([]*ir.Value, len(addrs))
		for i, p := range addrs {
			moved[i] = move(p)
		}
		f.eachPart(t, moved, carried, visit)
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		f.repeat(f.int(u.Len()), carried, func(i *ir.Value) {
			within(u.Elem(), func(p *ir.Value) *ir.Value { return f.Index(p, i, f.shape(u.Elem()).size) })
		})
	case *types.Struct:
		if f.Size() > maxFunctionSize {
			f.refuse("cannot handle a value with this many fields: it takes more than %d instructions; use an array in place of fields of one type", maxFunctionSize)
		}
		for i, offset := range s.offsets {
			if u.Field(i).Name() != "_" {
				within(u.Field(i).Type(), func(p *ir.Value) *ir.Value { return f.Field(p, offset) })
			}
		}
	}
}

func (f *function) int(n int64) *ir.Value { return f.Int(ir.I64, n) }

func (f *function) null() *ir.Value { return f.Const(ir.Ptr, 0) }

// repeat runs body for each integer below n.
func (f *function) repeat(n *ir.Value, carried []*ir.Var, body func(i *ir.Value)) {
	f.Count(f.int(0), n, f.int(1), carried, func(i, _ *ir.Value) { body(i) })
}

func (f *function) copyMemory(t types.Type, dst, src *ir.Value) {
	f.eachPart(t, value{dst, src}, nil, func(t types.Type, p []*ir.Value) {
		f.store(t, p[0], f.load(operand{typ: t, addr: p[1]}))
	})
}

func (f *function) clearMemory(t types.Type, dst *ir.Value) {
	f.eachPart(t, value{dst}, nil, func(t types.Type, p []*ir.Value) { f.store(t, p[0], f.zero(t)) })
}

func (f *function) zero(t types.Type) value {
	s := f.shape(t)
	if s.large {
		p := f.local(t)
		f.clearMemory(t, p)
		return value{p}
	}
	v := make(value, len(s.leaves))
	for i, l := range s.leaves {
		v[i] = f.Const(l.typ, 0)
	}
	return v
}

// fresh puts a value into new memory that the program may change.
func (f *function) fresh(t types.Type, v value) *ir.Value {
	p := f.local(t)
	f.store(t, p, v)
	return p
}

// spill gives an address from which an operand can be read.
func (f *function) spill(x operand) *ir.Value {
	if x.members != nil {
		x = f.held(x.typ, f.join(x))
	}
	if x.addr != nil {
		return x.addr
	}
	if data := make([]byte, f.shape(x.typ).size); f.encode(data, x.typ, x.val) {
		return f.Global(f.l.table("constants", data))
	}
	return f.fresh(x.typ, x.val)
}

// encode writes the bytes of a value, if it is a constant without pointers.
func (f *function) encode(data []byte, t types.Type, v value) bool {
	s := f.shape(t)
	if s.large && v[0].Op == ir.Global {
		copy(data, v[0].Aux.(*ir.Table).Data)
		return !s.pointers
	}
	if s.pointers || slices.ContainsFunc(v, func(x *ir.Value) bool { return x.Op != ir.Const }) {
		return false
	}
	for i, l := range s.leaves {
		for b := range l.size {
			data[l.offset+b] = byte(v[i].Imm >> (8 * b))
		}
	}
	return true
}

// member describes the field or element i of a struct or array: its type, its offset, and its first leaf.
func (f *function) member(t types.Type, i int64) (typ types.Type, offset int64, firstLeaf int) {
	if a, ok := t.Underlying().(*types.Array); ok {
		elem := f.shape(a.Elem())
		return a.Elem(), i * elem.size, int(i) * len(elem.leaves)
	}
	s := f.shape(t)
	return t.Underlying().(*types.Struct).Field(int(i)).Type(), s.offsets[i], s.firstLeaf[i]
}

// project selects the field or element i of a struct or array.
func (f *function) project(x operand, i int64) operand {
	t, offset, first := f.member(x.typ, i)
	if x.members != nil {
		return f.recall(t, x.members[i])
	}
	if x.addr != nil {
		return operand{typ: t, addr: f.Field(x.addr, offset), stable: x.stable}
	}
	end := first + len(f.shape(t).leaves)
	return operand{typ: t, val: x.val[first:end:end]}
}

// part is the value of one field or element.
type part struct {
	index int64
	val   value
}

// compose makes a struct or an array of some of its parts; the rest are zero.
func (f *function) compose(t types.Type, parts []part) value {
	s := f.shape(t)
	if !s.large {
		v := f.zero(t)
		for _, p := range parts {
			_, _, first := f.member(t, p.index)
			copy(v[first:], p.val)
		}
		return v
	}
	if len(parts) > 0 {
		data := make([]byte, s.size)
		if !slices.ContainsFunc(parts, func(p part) bool {
			typ, offset, _ := f.member(t, p.index)
			return !f.encode(data[offset:], typ, p.val)
		}) && !s.pointers {
			return value{f.Global(f.l.table("constants", data))}
		}
	}
	v := f.zero(t)
	for _, p := range parts {
		typ, offset, _ := f.member(t, p.index)
		f.store(typ, f.Field(v[0], offset), p.val)
	}
	return v
}

// variables makes an ir.Var for each scalar of a value.
func variables(v value) []*ir.Var {
	vars := make([]*ir.Var, len(v))
	for i, x := range v {
		vars[i] = ir.NewVar(x)
	}
	return vars
}

// choose gives the value of then, which runs only if cond holds, or else otherwise.
func (f *function) choose(cond *ir.Value, then func() value, otherwise value) value {
	vars := variables(otherwise)
	f.If(cond, vars, func(*ir.Value) {
		for i, x := range then() {
			vars[i].Value = x
		}
	}, nil)
	return f.Values(vars)
}
