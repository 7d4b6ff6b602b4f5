package source

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/gander-gpu/gander/internal/gotype"
)

// matcher compares the binary's types with the source's, and notes what stands for what.
type matcher struct {
	params map[*types.TypeParam]reflect.Type
	named  map[namedPair]bool
}

type namedPair struct {
	binary reflect.Type
	source *types.Named
}

func newMatcher() *matcher {
	return &matcher{params: map[*types.TypeParam]reflect.Type{}, named: map[namedPair]bool{}}
}

// match reports whether r could be t. An invalid type could be any.
func (m *matcher) match(r reflect.Type, t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		if bound, ok := m.params[t]; ok {
			return bound == r
		}
		m.params[t] = r
		if core := coreType(t); core != nil { // the S of [S ~[]E, E any] reveals E
			return m.structure(r, core.Underlying())
		}
		return true
	case *types.Named:
		if isInvalid(t.Underlying()) {
			return true
		}
		name, _, _ := strings.Cut(r.Name(), "[")
		if obj := t.Obj(); name != obj.Name() || obj.Pkg() != nil && obj.Pkg().Path() != r.PkgPath() {
			return false
		}
		if m.named[namedPair{r, t}] {
			return true
		}
		m.named[namedPair{r, t}] = true
		return m.structure(r, t.Underlying())
	case *types.Basic:
		return isInvalid(t) || isPredeclared(r) && m.structure(r, t)
	default:
		return r.Name() == "" && m.structure(r, t)
	}
}

// structure is match without regard to the name of r.
func (m *matcher) structure(r reflect.Type, t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return isInvalid(t) || gotype.BasicKinds[r.Kind()] == t.Kind()
	case *types.Pointer:
		return r.Kind() == reflect.Pointer && m.match(r.Elem(), t.Elem())
	case *types.Slice:
		return r.Kind() == reflect.Slice && m.match(r.Elem(), t.Elem())
	case *types.Array:
		return r.Kind() == reflect.Array && (t.Len() < 0 || int64(r.Len()) == t.Len()) && m.match(r.Elem(), t.Elem())
	case *types.Chan:
		return r.Kind() == reflect.Chan && m.match(r.Elem(), t.Elem())
	case *types.Map:
		return r.Kind() == reflect.Map && m.match(r.Key(), t.Key()) && m.match(r.Elem(), t.Elem())
	case *types.Interface:
		return r.Kind() == reflect.Interface
	case *types.Signature:
		return r.Kind() == reflect.Func && r.IsVariadic() == t.Variadic() &&
			m.tuple(slices.Collect(r.Ins()), t.Params()) && m.tuple(slices.Collect(r.Outs()), t.Results())
	case *types.Struct:
		if r.Kind() != reflect.Struct || r.NumField() != t.NumFields() {
			return false
		}
		for i := range t.NumFields() {
			if f := r.Field(i); f.Name != t.Field(i).Name() || string(f.Tag) != t.Tag(i) || !m.match(f.Type, t.Field(i).Type()) {
				return false
			}
		}
		return true
	}
	return false
}

func (m *matcher) tuple(rs []reflect.Type, t *types.Tuple) bool {
	return slices.EqualFunc(rs, slices.Collect(t.Variables()), func(r reflect.Type, v *types.Var) bool {
		return m.match(r, v.Type())
	})
}

// coreType returns the one type that a parameter's constraint allows, up to naming, or nil.
func coreType(param *types.TypeParam) types.Type {
	var find func(t types.Type) types.Type
	find = func(t types.Type) types.Type {
		switch u := t.Underlying().(type) {
		case *types.Union:
			if u.Len() == 1 {
				return find(u.Term(0).Type())
			}
			return nil
		case *types.Interface:
			for embedded := range u.EmbeddedTypes() {
				if core := find(embedded); core != nil {
					return core
				}
			}
			return nil
		}
		return t
	}
	return find(param.Constraint())
}

// learn remembers the local types that m met in a function's signature. Name and structure may not
// tell them from their namesakes in other functions.
func (p *Program) learn(m *matcher) {
	for pair := range m.named {
		obj := pair.source.Obj()
		if obj.Pkg() != nil && !strings.Contains(pair.binary.Name(), "[") {
			p.types[pair.binary] = pair.source
		}
	}
}

// typeArgs returns the types that m has found for params, with nil for those it has not met.
func (p *Program) typeArgs(m *matcher, params []*types.TypeParam) ([]types.Type, error) {
	args := make([]types.Type, len(params))
	for i, param := range params {
		if r := m.params[param]; r != nil {
			var err error
			if args[i], err = p.TypeOf(r); err != nil {
				return nil, err
			}
		}
	}
	// A parameter may show only in the name of an instance, as the T of "type ID[T any] int" does.
	for pair := range m.named {
		if pair.source.TypeArgs().Len() == 0 || !hasPart(pair.source, func(t types.Type) bool { return isOpen(t, params, args) }) {
			continue
		}
		if t, err := p.TypeOf(pair.binary); err == nil {
			unify(pair.source, t, params, args)
		}
	}
	return args, nil
}

// isOpen reports whether t is one of params, and has no argument yet.
func isOpen(t types.Type, params []*types.TypeParam, args []types.Type) bool {
	param, _ := t.(*types.TypeParam)
	i := slices.Index(params, param)
	return i >= 0 && args[i] == nil
}

// unify fills in the open args from t, which is an instance of pattern.
func unify(pattern, t types.Type, params []*types.TypeParam, args []types.Type) {
	pattern, t = types.Unalias(pattern), types.Unalias(t)
	if isOpen(pattern, params, args) {
		args[slices.Index(params, pattern.(*types.TypeParam))] = t
	} else if ps, ts := parts(pattern), parts(t); len(ps) == len(ts) {
		for i := range ps {
			unify(ps[i], ts[i], params, args)
		}
	}
}

// substitute returns t with args for params, or nil if it needs a missing argument or is too involved.
func (p *Program) substitute(t types.Type, params []*types.TypeParam, args []types.Type) types.Type {
	t = types.Unalias(t)
	if !hasPart(t, func(t types.Type) bool { return isOpen(t, params, make([]types.Type, len(params))) }) {
		return t
	}
	inner := parts(t)
	for i := range inner {
		if inner[i] = p.substitute(inner[i], params, args); inner[i] == nil {
			return nil
		}
	}
	switch t := t.(type) {
	case *types.TypeParam:
		return args[slices.Index(params, t)]
	case *types.Pointer:
		return types.NewPointer(inner[0])
	case *types.Slice:
		return types.NewSlice(inner[0])
	case *types.Array:
		return types.NewArray(inner[0], t.Len())
	case *types.Named:
		if obj := t.Obj(); obj.Parent() == obj.Pkg().Scope() {
			instance, _ := types.Instantiate(p.context, t.Origin(), inner, false) // only validation can fail
			return instance
		}
	}
	return nil
}

// parts returns the types that are written in t. For a named type, those are its type arguments.
func parts(t types.Type) []types.Type {
	var all []types.Type
	switch t := t.(type) {
	case *types.Named:
		return slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Struct:
		for f := range t.Fields() {
			all = append(all, f.Type())
		}
	case *types.Signature:
		for _, tuple := range []*types.Tuple{t.Params(), t.Results()} {
			for v := range tuple.Variables() {
				all = append(all, v.Type())
			}
		}
	case *types.Interface:
		for m := range t.ExplicitMethods() {
			all = append(all, m.Type())
		}
		all = slices.AppendSeq(all, t.EmbeddedTypes())
	}
	return all
}

// hasPart reports whether t, or a type that it is built from, satisfies is.
func hasPart(t types.Type, is func(types.Type) bool) bool {
	seen := map[*types.Named]bool{}
	var visit func(t types.Type) bool
	visit = func(t types.Type) bool {
		t = types.Unalias(t)
		if is(t) || slices.ContainsFunc(parts(t), visit) {
			return true
		}
		named, ok := t.(*types.Named)
		if !ok || seen[named.Origin()] {
			return false
		}
		seen[named.Origin()] = true
		return visit(named.Underlying())
	}
	return visit(t)
}
