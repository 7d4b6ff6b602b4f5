package launches

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// write is a store to a part of a variable. Its path has the numbers of fields and elements.
type write struct {
	path  []int
	value *value
}

// anyElement stands in a path for an index that is not constant.
const anyElement = -1

// longestList bounds the arrays that are followed element by element.
const longestList = 1024

// load gives what lies at an address.
func (f *finder) load(address ssa.Value) *value {
	switch a := address.(type) {
	case *ssa.Alloc, *ssa.Global:
		if f.contents[a] == nil {
			f.contents[a] = unknown
			f.contents[a] = content(a.Type().Underlying().(*types.Pointer).Elem(), f.writes(a, nil)).bounded()
		}
		return f.contents[a]
	case *ssa.FreeVar:
		if captured := f.captured[a]; captured != nil {
			return f.load(captured)
		}
	case *ssa.FieldAddr:
		return f.load(a.X).part(a.Field)
	case *ssa.IndexAddr:
		if _, ofArray := a.X.Type().Underlying().(*types.Pointer); ofArray {
			return f.element(f.load(a.X), a.Index)
		}
		return f.element(f.follow(a.X), a.Index)
	}
	return unknown
}

// content gives the value of a variable of type t. A part of it is known only if it is written in one place.
func content(t types.Type, writes []write) *value {
	if len(writes) == 1 && len(writes[0].path) == 0 {
		return writes[0].value
	}
	if !slices.ContainsFunc(writes, func(w write) bool { return len(w.path) > 0 }) {
		return unknown
	}
	var parts []types.Type
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for field := range u.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Array:
		if u.Len() <= longestList {
			parts = slices.Repeat([]types.Type{u.Elem()}, int(u.Len()))
		}
	}
	if parts == nil {
		return unknown
	}
	values := make([]*value, len(parts))
	for i, part := range parts {
		var inner []write
		for _, w := range writes {
			switch {
			case len(w.path) == 0:
				inner = append(inner, write{nil, w.value.part(i)})
			case w.path[0] == i:
				inner = append(inner, write{w.path[1:], w.value})
			case w.path[0] == anyElement:
				inner = append(inner, write{w.path[1:], unknown})
			}
		}
		values[i] = content(part, inner)
	}
	return listOf(values...)
}

// writes lists the stores through an address, or through a slice, which leads to the given part of a
// variable. An address that is handed on counts as a store of something unknown; a slice does not.
func (f *finder) writes(address ssa.Value, path []int) []write {
	users := f.globalUsers[address]
	if address.Referrers() != nil {
		users = *address.Referrers()
	}
	_, isPointer := address.Type().Underlying().(*types.Pointer)
	var all []write
	within := func(part ssa.Value, i int) { all = append(all, f.writes(part, append(slices.Clip(path), i))...) }
	for _, user := range users {
		switch user := user.(type) {
		case *ssa.FieldAddr:
			within(user, user.Field)
			continue
		case *ssa.IndexAddr:
			if c, ok := user.Index.(*ssa.Const); ok {
				within(user, int(c.Int64()))
			} else {
				within(user, anyElement)
			}
			continue
		case *ssa.Slice:
			if user.Low == nil {
				all = append(all, f.writes(user, path)...)
				continue
			}
		case *ssa.MakeClosure:
			all = append(all, f.writesInClosure(user, address, path)...)
			continue
		case *ssa.Store:
			if user.Addr == address {
				all = append(all, write{path, f.follow(user.Val)})
				continue
			}
		case *ssa.UnOp:
			if user.Op == token.MUL && !changesElements(user) {
				continue
			}
		}
		if isPointer {
			all = append(all, write{path, unknown})
		}
	}
	return all
}

func (f *finder) writesInClosure(closure *ssa.MakeClosure, address ssa.Value, path []int) []write {
	fn := closure.Fn.(*ssa.Function)
	if fn.Parent() == nil { // a method value, which takes the address as its receiver
		return []write{{path, unknown}}
	}
	return f.writes(fn.FreeVars[slices.Index(closure.Bindings, address)], path)
}

// changesElements reports whether an element of a slice that has been read from a variable is stored to.
func changesElements(slice ssa.Value) bool {
	return slices.ContainsFunc(*slice.Referrers(), func(user ssa.Instruction) bool {
		element, ok := user.(*ssa.IndexAddr)
		return ok && storedTo(element)
	})
}

func storedTo(address ssa.Value) bool {
	return slices.ContainsFunc(*address.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.Store:
			return user.Addr == address
		case *ssa.FieldAddr:
			return storedTo(user)
		}
		return false
	})
}
