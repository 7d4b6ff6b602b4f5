package lower

import (
	"go/types"

	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/ir"
)

// maxLeaves is the most scalars that a value may have and still be passed around without memory.
const maxLeaves = 32

// leaf is one scalar of a Go value.
type leaf struct {
	typ          ir.Type
	offset, size int64
	signed       bool
}

// shape is how values of a type are held. The layout is Go's, except that a function takes two words.
type shape struct {
	number      int // the same for identical types
	typ         types.Type
	size, align int64
	leaves      []leaf
	large       bool    // held in memory, and has no leaves
	pointers    bool    // holds an address
	funcs       bool    // holds a function
	offsets     []int64 // of a struct's fields
	firstLeaf   []int   // of a small struct's fields, and one past the last
	unknown     *types.Var
	invalid     bool // has a part, the field unknown if any, whose type comes from an unregistered package
	symbol      *symbol
}

// typeSet gives identical types one shape.
type typeSet struct {
	known  map[types.Type]*shape
	byName map[string][]*shape
	count  *int
}

func newTypeSet() typeSet {
	return typeSet{known: map[types.Type]*shape{}, byName: map[string][]*shape{}, count: new(int)}
}

func (ts typeSet) of(t types.Type) *shape {
	if s := ts.known[t]; s != nil {
		return s
	}
	name := rough(t)
	for _, s := range ts.byName[name] {
		if types.Identical(s.typ, t) {
			ts.known[t] = s
			return s
		}
	}
	s := ts.layOut(t)
	*ts.count++
	s.number, s.typ = *ts.count, t
	ts.known[t], ts.byName[name] = s, append(ts.byName[name], s)
	return s
}

// rough is a name that identical types share, whatever aliases they are written with.
func rough(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return t.Obj().Name()
	case *types.Pointer:
		return "*" + rough(t.Elem())
	case *types.Slice:
		return "[]" + rough(t.Elem())
	case *types.Array:
		return "[n]" + rough(t.Elem())
	case *types.Basic:
		return types.Typ[t.Kind()].Name()
	}
	return ""
}

func words(leaves ...ir.Type) *shape {
	s := &shape{align: leaves[0].Size(), pointers: leaves[0] == ir.Ptr}
	for _, t := range leaves {
		s.leaves = append(s.leaves, leaf{typ: t, offset: s.size, size: t.Size()})
		s.size += t.Size()
	}
	return s
}

func (ts typeSet) layOut(t types.Type) *shape {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return basicShape(types.Default(t).(*types.Basic))
	case *types.Slice:
		return words(ir.Ptr, ir.I64, ir.I64)
	case *types.Interface:
		return words(ir.Ptr, ir.Ptr)
	case *types.Signature:
		s := words(ir.Ptr, ir.Ptr)
		s.funcs = true
		return s
	case *types.Array:
		elem := ts.of(t.Elem())
		s := &shape{align: 1, large: t.Len() > maxLeaves && elem.size > 0}
		s.include(elem, 0, t.Len() > 0)
		for i := int64(1); i < t.Len() && !s.large && elem.size > 0; i++ {
			s.include(elem, i*elem.size, true)
		}
		s.size = t.Len() * elem.size
		return s
	case *types.Struct:
		return ts.structShape(t)
	}
	return words(ir.Ptr)
}

func basicShape(t *types.Basic) *shape {
	switch t.Kind() {
	case types.Invalid:
		return &shape{align: 1, invalid: true}
	case types.Bool:
		return words(ir.Bool)
	case types.Float32:
		return words(ir.F32)
	case types.Float64:
		return words(ir.F64)
	case types.Complex64:
		return words(ir.F32, ir.F32)
	case types.Complex128:
		return words(ir.F64, ir.F64)
	case types.String:
		return words(ir.Ptr, ir.I64)
	case types.UnsafePointer, types.UntypedNil:
		return words(ir.Ptr)
	}
	size := goSizes.Sizeof(t)
	l := leaf{typ: ir.I32, size: size, signed: t.Info()&types.IsUnsigned == 0}
	if size == 8 {
		l.typ = ir.I64
	}
	return &shape{size: size, align: size, leaves: []leaf{l}}
}

func (ts typeSet) structShape(t *types.Struct) *shape {
	s := &shape{align: 1}
	var last *shape
	for field := range t.Fields() {
		last = ts.of(field.Type())
		if last.invalid && !s.invalid {
			s.unknown = field
		}
		offset := ceil.To(s.size, last.align)
		s.offsets, s.firstLeaf = append(s.offsets, offset), append(s.firstLeaf, len(s.leaves))
		s.include(last, offset, true)
		s.size = offset + last.size
	}
	s.firstLeaf = append(s.firstLeaf, len(s.leaves))
	if s.size > 0 && last.size == 0 {
		s.size++ // Go keeps the address of a last, empty field inside the struct
	}
	s.size = ceil.To(s.size, s.align)
	return s
}

// include makes part, at the given offset, a part of s. An empty array has no element present.
func (s *shape) include(part *shape, offset int64, present bool) {
	s.align = max(s.align, part.align)
	s.invalid = s.invalid || part.invalid
	if part.unknown != nil {
		s.unknown = part.unknown
	}
	if !present {
		return
	}
	s.pointers, s.funcs = s.pointers || part.pointers, s.funcs || part.funcs
	if s.large = s.large || part.large || len(s.leaves)+len(part.leaves) > maxLeaves; s.large {
		s.leaves = nil
		return
	}
	for _, l := range part.leaves {
		l.offset += offset
		s.leaves = append(s.leaves, l)
	}
}

// scalars gives the types of the IR values that hold a value of the shape.
func (s *shape) scalars() []ir.Type {
	if s.large {
		return []ir.Type{ir.Ptr}
	}
	list := make([]ir.Type, len(s.leaves))
	for i, l := range s.leaves {
		list[i] = l.typ
	}
	return list
}

// shape gives the shape of a type that a device can hold.
func (f *function) shape(t types.Type) *shape {
	s := f.l.types.of(t)
	if s.invalid {
		f.refuseType(s)
	}
	return s
}

func basicInfo(t types.Type) types.BasicInfo {
	if b, ok := t.Underlying().(*types.Basic); ok {
		return b.Info()
	}
	return 0
}

func pointee(t types.Type) (types.Type, bool) {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem(), true
	}
	return t, false
}
