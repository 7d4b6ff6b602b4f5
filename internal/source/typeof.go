package source

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gander-gpu/gander/internal/gotype"
	"github.com/gander-gpu/gander/internal/registry"
)

var chanDirs = map[reflect.ChanDir]types.ChanDir{
	reflect.BothDir: types.SendRecv, reflect.SendDir: types.SendOnly, reflect.RecvDir: types.RecvOnly,
}

func isPredeclared(t reflect.Type) bool { return t.PkgPath() == "" || t.PkgPath() == "unsafe" }

// TypeOf returns the type in the source that t was compiled from. A named type of an unregistered
// package is rebuilt from its structure, without its methods.
func (p *Program) TypeOf(t reflect.Type) (types.Type, error) {
	if t == nil {
		return nil, &Error{Reason: "nil has no type"}
	}
	if known := p.types[t]; known != nil {
		return known, nil
	}
	if t == reflect.TypeFor[error]() {
		return types.Universe.Lookup("error").Type(), nil
	}
	convert := p.namedType
	if isPredeclared(t) {
		convert = p.structureOf
	}
	result, err := convert(t)
	if err != nil {
		return nil, err
	}
	p.types[t] = result
	return result, nil
}

// structureOf returns the underlying type of t.
func (p *Program) structureOf(t reflect.Type) (types.Type, error) {
	var failure error
	of := func(t reflect.Type) types.Type {
		result, err := p.TypeOf(t)
		if err != nil {
			failure = err
			return types.Typ[types.Invalid]
		}
		return result
	}
	result := p.assemble(t, of)
	return result, failure
}

// assemble builds the underlying type of t from the types of its parts.
func (p *Program) assemble(t reflect.Type, of func(reflect.Type) types.Type) types.Type {
	owner := func(path string) *types.Package {
		if path == "" {
			return nil
		}
		return p.open(path).types
	}
	switch t.Kind() {
	case reflect.Pointer:
		return types.NewPointer(of(t.Elem()))
	case reflect.Slice:
		return types.NewSlice(of(t.Elem()))
	case reflect.Array:
		return types.NewArray(of(t.Elem()), int64(t.Len()))
	case reflect.Map:
		return types.NewMap(of(t.Key()), of(t.Elem()))
	case reflect.Chan:
		return types.NewChan(chanDirs[t.ChanDir()], of(t.Elem()))
	case reflect.Struct:
		var fields []*types.Var
		var tags []string
		for f := range t.Fields() {
			fields = append(fields, types.NewField(token.NoPos, owner(f.PkgPath), f.Name, of(f.Type), f.Anonymous))
			tags = append(tags, string(f.Tag))
		}
		return types.NewStruct(fields, tags)
	case reflect.Func:
		var params, results []*types.Var
		for i := range t.NumIn() {
			var typ types.Type
			if t.IsVariadic() && i == t.NumIn()-1 {
				typ = p.assemble(t.In(i), of) // a slice, even if its element fails
			} else {
				typ = of(t.In(i))
			}
			params = append(params, types.NewParam(token.NoPos, nil, "", typ))
		}
		for out := range t.Outs() {
			results = append(results, types.NewParam(token.NoPos, nil, "", of(out)))
		}
		return types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), types.NewTuple(results...), t.IsVariadic())
	case reflect.Interface:
		var methods []*types.Func
		for m := range t.Methods() {
			methods = append(methods, types.NewFunc(token.NoPos, owner(m.PkgPath), m.Name, p.assemble(m.Type, of).(*types.Signature)))
		}
		return types.NewInterfaceType(methods, nil).Complete()
	}
	return types.Typ[gotype.BasicKinds[t.Kind()]]
}

// namedType returns the defined type t.
func (p *Program) namedType(t reflect.Type) (types.Type, error) {
	k, err := p.load(t.PkgPath())
	name, args := splitInstance(t.Name())
	if k.fsys == nil || k.standIn() && k.scope[name] == nil {
		return p.rebuild(k, t)
	} else if err != nil {
		return nil, err
	}
	var found *types.Named
	var matched *matcher
	for _, named := range p.typesNamed(k, name, true, true) {
		m := newMatcher()
		if named.TypeParams().Len() != len(args) || !m.match(t, named) || !hasMethodsOf(t, named) {
			continue
		}
		if found != nil {
			return nil, p.errorf(named.Obj().Pos(), "cannot tell this type %s from the one at %v; rename one of them", name, p.Fset.Position(found.Obj().Pos()))
		}
		found, matched = named, m
	}
	if found == nil {
		for _, local := range k.localTypes(name) {
			if len(local.in.tparams) > 0 {
				return nil, p.errorf(local.spec.Pos(), "type %s is declared in a generic function; declare it at package level", name)
			}
		}
		return nil, &Error{Reason: k.lacks("type " + name)}
	}
	return p.instantiate(found, args, matched)
}

// hasMethodsOf reports whether r and t agree on having exported methods, which tells many a
// package-level type from a local one.
func hasMethodsOf(r reflect.Type, t *types.Named) bool {
	if r.Kind() == reflect.Interface || hasPart(t, isInvalid) {
		return true
	}
	exported := slices.ContainsFunc(slices.Collect(types.NewMethodSet(types.NewPointer(t)).Methods()),
		func(m *types.Selection) bool { return m.Obj().Exported() })
	return exported == (reflect.PointerTo(r).NumMethod() > 0)
}

// typesNamed returns k's defined types of the given name: at package level, in plain functions, or both.
func (p *Program) typesNamed(k *pkg, name string, global, local bool) []*types.Named {
	var all []*types.Named
	add := func(obj types.Object) {
		if obj, ok := obj.(*types.TypeName); ok {
			if named, ok := obj.Type().(*types.Named); ok {
				all = append(all, named)
			}
		}
	}
	if global {
		add(p.object(k, name))
	}
	if local {
		for _, l := range k.localTypes(name) {
			if p.checkFully(l.in); len(l.in.tparams) == 0 {
				add(p.Info.Defs[l.spec.Name])
			}
		}
	}
	return all
}

// instantiate applies a type to the arguments that m found in its structure or, failing that, to
// those that are spelled in its name.
func (p *Program) instantiate(named *types.Named, spelled []string, m *matcher) (types.Type, error) {
	if len(spelled) == 0 {
		return named, nil
	}
	args := make([]types.Type, len(spelled))
	for i := range args {
		var err error
		if r := m.params[named.TypeParams().At(i)]; r != nil {
			args[i], err = p.TypeOf(r)
		} else {
			args[i], err = p.parseType(spelled[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return types.Instantiate(p.context, named, args, false)
}

// rebuild makes a defined type that has no source.
func (p *Program) rebuild(k *pkg, t reflect.Type) (types.Type, error) {
	named := types.NewNamed(types.NewTypeName(token.NoPos, k.types, t.Name(), nil), nil, nil)
	p.types[t] = named // it may refer to itself
	underlying, err := p.structureOf(t)
	named.SetUnderlying(underlying)
	if err != nil {
		clear(p.types) // others may refer to it by now
		return nil, err
	}
	return named, nil
}

// splitInstance splits "Pair[int,[]a.T[x,y]]" into "Pair" and its two arguments.
func splitInstance(s string) (name string, args []string) {
	name, list, _ := strings.Cut(s, "[")
	depth, start := 0, 0
	for i := 0; i < len(list); i++ {
		switch c := list[i]; {
		case c == '"': // a field's tag
			if tag, err := strconv.QuotedPrefix(list[i:]); err == nil {
				i += len(tag) - 1
			}
		case depth == 0 && (c == ',' || c == ']'):
			args, start = append(args, list[start:i]), i+1
		case c == '[' || c == '(' || c == '{':
			depth++
		case c == ']' || c == ')' || c == '}':
			depth--
		}
	}
	return name, args
}

// parseType reads a type argument as the runtime spells it.
func (p *Program) parseType(s string) (types.Type, error) {
	wrap := func(elem string, build func(types.Type) types.Type) (types.Type, error) {
		t, err := p.parseType(elem)
		if err != nil {
			return nil, err
		}
		return build(t), nil
	}
	if elem, ok := strings.CutPrefix(s, "*"); ok {
		return wrap(elem, func(t types.Type) types.Type { return types.NewPointer(t) })
	}
	if rest, ok := strings.CutPrefix(s, "["); ok {
		length, elem, _ := strings.Cut(rest, "]")
		if n, err := strconv.ParseInt(length, 10, 64); err == nil {
			return wrap(elem, func(t types.Type) types.Type { return types.NewArray(t, n) })
		}
		return wrap(elem, func(t types.Type) types.Type { return types.NewSlice(t) })
	}
	switch s {
	case "struct {}":
		return types.NewStruct(nil, nil), nil
	case "interface {}":
		s = "any"
	case "unsafe.Pointer":
		return types.Typ[types.UnsafePointer], nil
	}
	if obj, ok := types.Universe.Lookup(s).(*types.TypeName); ok {
		return obj.Type(), nil
	}
	if path, rest := registry.SplitSymbol(s); path != "" && !strings.Contains(path, " ") {
		k, err := p.load(path)
		if err != nil {
			return nil, err
		}
		name, args := splitInstance(rest)
		name, _, local := strings.Cut(name, "·") // a local type is spelled with a serial number
		local = local || strings.Contains(rest[strings.LastIndexByte(rest, ']')+1:], "·")
		if all := p.typesNamed(k, name, !local, local); len(all) == 1 && all[0].TypeParams().Len() == len(args) {
			return p.instantiate(all[0], args, newMatcher())
		}
	}
	return nil, &Error{Reason: fmt.Sprintf("cannot identify the type argument %s; give it a name at package level", s)}
}
