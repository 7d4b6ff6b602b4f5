package source

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"io/fs"
	"reflect"
	"slices"

	"github.com/gander-gpu/gander/internal/gotype"
)

// Place names a function of a program that is not running: by its Name, by its Name and Receiver, or,
// if it is a literal, by where it is At.
type Place struct {
	Package  string
	Name     string
	Receiver *gotype.Type
	At       token.Position
	TypeArgs []*gotype.Type // of the function, or of the one around a literal
	// Bound says that a method is bound to a value of its receiver.
	Bound bool
	// InGeneric says that generic code names the instance, and so shows its type arguments to a launch.
	InGeneric bool
}

// ErrUnknown is the error of a Place about which only the running program could say more.
var ErrUnknown = errors.New("the function cannot be told from its source")

// NewElsewhere returns a program of packages that are not this binary's, but belong to the given modules.
func NewElsewhere(packages map[string]fs.FS, modules []string) *Program {
	p := New(func() map[string]fs.FS { return packages })
	p.build = &build{tags: p.build.tags, release: p.build.release, modules: modules, ldflagsKnown: true}
	return p
}

// FindAt leads from a place to its source. It refuses what [Program.Find] refuses of that function's value.
func (p *Program) FindAt(place Place) (Ref, error) {
	if place.Bound {
		receiver := place.Receiver
		if receiver.Kind == reflect.Pointer && receiver.Name == "" {
			receiver = receiver.Elem()
		}
		return Ref{}, &Error{Reason: methodValue(receiver.Name + "." + place.Name)}
	}
	k, failure := p.load(place.Package)
	if failure != nil {
		return Ref{}, failure
	}
	if place.Receiver != nil {
		recv, err := p.resolveType(place.Receiver)
		if err != nil {
			return Ref{}, err
		}
		return p.methodOf(recv, place.Receiver, place.Name)
	}
	f, err := p.funcAt(k, place)
	if err != nil {
		return Ref{}, err
	}
	if len(place.TypeArgs) != len(f.TypeParams) {
		return Ref{}, ErrUnknown // a stand-in need not have the original's
	}
	args, shown := make([]types.Type, len(f.TypeParams)), revealed(p.Info.TypeOf(f.Lit), map[*types.TypeParam]bool{})
	for i, param := range f.TypeParams {
		if shown[param] || place.InGeneric {
			if args[i], err = p.resolveType(place.TypeArgs[i]); err != nil {
				return Ref{}, err
			}
		}
	}
	return p.withArgs(f, args)
}

// revealed adds to shown the type parameters whose arguments a value of type t gives away.
func revealed(t types.Type, shown map[*types.TypeParam]bool) map[*types.TypeParam]bool {
	hasPart(t, func(t types.Type) bool {
		if param, ok := t.(*types.TypeParam); ok && !shown[param] {
			if shown[param] = true; coreType(param) != nil {
				revealed(coreType(param), shown)
			}
		}
		return false
	})
	return shown
}

func (p *Program) funcAt(k *pkg, place Place) (*Func, error) {
	if place.Name != "" {
		obj, ok := p.object(k, place.Name).(*types.Func)
		if !ok {
			return nil, &Error{Reason: k.lacks(place.Name)}
		}
		return p.Func(obj)
	}
	for _, d := range k.decls {
		for n := range ast.Preorder(d.node) {
			if lit, ok := n.(*ast.FuncLit); ok && gotype.Position(p.Fset, lit.Pos()) == place.At && place.At.Column > 0 {
				p.checkFully(d)
				if err := p.untyped(closure{in: d, expr: lit}); err != nil {
					return nil, err
				}
				return p.standalone(d, lit)
			}
		}
	}
	return nil, ErrUnknown
}

// resolveType returns the type in the source that t describes, as [Program.TypeOf] does for a binary's.
func (p *Program) resolveType(t *gotype.Type) (types.Type, error) {
	switch {
	case !t.Known():
		return nil, ErrUnknown
	case t.Is("", "error"):
		return types.Universe.Lookup("error").Type(), nil
	case t.Package == "":
		return p.resolveStructure(t)
	}
	k, failure := p.load(t.Package)
	if k.fsys == nil || k.standIn() && k.scope[t.Name] == nil {
		return p.resolveForeign(k, t)
	} else if failure != nil {
		return nil, failure
	}
	local := t.Local.IsValid()
	candidates := slices.DeleteFunc(p.typesNamed(k, t.Name, !local, local), func(named *types.Named) bool {
		return local && gotype.Position(p.Fset, named.Obj().Pos()) != t.Local || named.TypeParams().Len() != len(t.Args)
	})
	if len(candidates) != 1 {
		return nil, ErrUnknown
	} else if len(t.Args) == 0 {
		return candidates[0], nil
	}
	args := make([]types.Type, len(t.Args))
	for i, arg := range t.Args {
		var err error
		if args[i], err = p.resolveType(arg); err != nil {
			return nil, err
		}
	}
	return types.Instantiate(p.context, candidates[0], args, false)
}

// resolveForeign makes a defined type that has no source.
func (p *Program) resolveForeign(k *pkg, t *gotype.Type) (types.Type, error) {
	if known := p.foreign[t.ID()]; known != nil {
		return known, nil
	} else if t.Opaque {
		return nil, ErrUnknown
	}
	underlying, err := p.resolveStructure(t)
	if err != nil {
		return nil, err
	}
	p.foreign[t.ID()] = types.NewNamed(types.NewTypeName(token.NoPos, k.types, t.Name, nil), underlying, nil)
	return p.foreign[t.ID()], nil
}

func (p *Program) resolveStructure(t *gotype.Type) (types.Type, error) {
	var parts []*types.Var
	var tags []string
	for _, part := range t.Parts {
		typ, err := p.resolveType(part.Type)
		if err != nil {
			return nil, err
		}
		var owner *types.Package
		if part.Owner != "" {
			owner = p.open(part.Owner).types
		}
		if t.Kind == reflect.Func {
			parts = append(parts, types.NewParam(token.NoPos, nil, "", typ))
		} else {
			parts, tags = append(parts, types.NewField(token.NoPos, owner, part.Field, typ, part.Embedded)), append(tags, part.Tag)
		}
	}
	switch t.Kind {
	case reflect.Pointer:
		return types.NewPointer(parts[0].Type()), nil
	case reflect.Slice:
		return types.NewSlice(parts[0].Type()), nil
	case reflect.Array:
		return types.NewArray(parts[0].Type(), int64(t.Len)), nil
	case reflect.Map:
		return types.NewMap(parts[0].Type(), parts[1].Type()), nil
	case reflect.Chan:
		return types.NewChan(types.ChanDir(t.Len), parts[0].Type()), nil
	case reflect.Struct:
		return types.NewStruct(parts, tags), nil
	case reflect.Func:
		return types.NewSignatureType(nil, nil, nil, types.NewTuple(parts[:t.Len]...), types.NewTuple(parts[t.Len:]...), t.Variadic), nil
	case reflect.Interface:
		var methods []*types.Func
		for _, m := range parts {
			methods = append(methods, types.NewFunc(token.NoPos, m.Pkg(), m.Name(), m.Type().(*types.Signature)))
		}
		return types.NewInterfaceType(methods, nil).Complete(), nil
	}
	return types.Typ[gotype.BasicKinds[t.Kind]], nil
}

// Usable returns the reason why kernels cannot use a package, or nil.
func (p *Program) Usable(path string) error {
	if _, err := p.load(path); err != nil {
		return err
	}
	return nil
}
