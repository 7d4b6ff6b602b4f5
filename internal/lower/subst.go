package lower

import (
	"go/types"

	"github.com/gander-gpu/gander/internal/source"
)

// substitution replaces the type parameters of one function by its type arguments.
type substitution struct {
	fn     *source.Func
	done   map[types.Type]types.Type
	locals [][2]types.Type // each type that the function declares, and this instance's own version of it
}

func newSubstitution(fn *source.Func, args []types.Type) *substitution {
	if len(fn.TypeParams) == 0 {
		return nil
	}
	s := &substitution{fn: fn, done: map[types.Type]types.Type{}}
	for i, p := range fn.TypeParams {
		if args[i] != nil {
			s.done[p] = args[i]
		}
	}
	return s
}

func (s *substitution) apply(t types.Type) types.Type {
	if s == nil || t == nil {
		return t
	}
	if s.done[t] == nil {
		s.done[t] = s.rebuild(t)
	}
	return s.done[t]
}

func (s *substitution) rebuild(t types.Type) types.Type {
	switch t := t.(type) {
	case *types.Alias:
		return s.apply(types.Unalias(t))
	case *types.Pointer:
		return types.NewPointer(s.apply(t.Elem()))
	case *types.Slice:
		return types.NewSlice(s.apply(t.Elem()))
	case *types.Array:
		return types.NewArray(s.apply(t.Elem()), t.Len())
	case *types.Map:
		return types.NewMap(s.apply(t.Key()), s.apply(t.Elem()))
	case *types.Chan:
		return types.NewChan(t.Dir(), s.apply(t.Elem()))
	case *types.Tuple:
		return s.tuple(t)
	case *types.Signature:
		return s.signature(t)
	case *types.Struct:
		fields, tags := make([]*types.Var, t.NumFields()), make([]string, t.NumFields())
		for i := range fields {
			v := t.Field(i)
			fields[i], tags[i] = types.NewField(v.Pos(), v.Pkg(), v.Name(), s.apply(v.Type()), v.Embedded()), t.Tag(i)
		}
		return types.NewStruct(fields, tags)
	case *types.Interface:
		var methods []*types.Func
		for m := range t.Methods() {
			methods = append(methods, types.NewFunc(m.Pos(), m.Pkg(), m.Name(), s.signature(m.Signature())))
		}
		return types.NewInterfaceType(methods, nil).Complete()
	case *types.Named:
		return s.named(t)
	}
	return t
}

func (s *substitution) tuple(t *types.Tuple) *types.Tuple {
	var vars []*types.Var
	for v := range t.Variables() {
		vars = append(vars, types.NewParam(v.Pos(), v.Pkg(), v.Name(), s.apply(v.Type())))
	}
	return types.NewTuple(vars...)
}

func (s *substitution) signature(t *types.Signature) *types.Signature {
	return types.NewSignatureType(nil, nil, nil, s.tuple(t.Params()), s.tuple(t.Results()), t.Variadic())
}

func (s *substitution) named(t *types.Named) types.Type {
	var instance types.Type = t
	if t.TypeArgs().Len() > 0 {
		var args []types.Type
		for arg := range t.TypeArgs().Types() {
			args = append(args, s.apply(arg))
		}
		instance, _ = types.Instantiate(nil, t.Origin(), args, false) // fails only when it validates
	}
	obj := t.Obj()
	if obj.Pkg() == nil || obj.Parent() == obj.Pkg().Scope() {
		return instance
	}
	// A type declared inside a generic function is a different type in each instance.
	for _, known := range s.locals {
		if types.Identical(known[0], instance) {
			return known[1]
		}
	}
	local := types.NewNamed(types.NewTypeName(obj.Pos(), obj.Pkg(), obj.Name(), nil), nil, nil)
	s.locals = append(s.locals, [2]types.Type{instance, local})
	local.SetUnderlying(s.apply(t.Underlying()))
	return local
}
