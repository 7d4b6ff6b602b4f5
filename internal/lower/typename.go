package lower

import (
	"go/types"
	"strconv"
	"strings"

	"github.com/gander-gpu/gander/internal/gotype"
)

// typeName writes a type for a refusal.
func typeName(t types.Type) string { return types.TypeString(types.Default(t), (*types.Package).Name) }

// runtimeName writes a type as Go's runtime does in a panic.
func runtimeName(t types.Type) string { return spelling((*types.Package).Name).of(t) }

// spelling writes types; the function qualifies their names.
type spelling types.Qualifier

func (s spelling) of(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].String()
	case *types.Named:
		return s.named(t)
	case *types.Pointer:
		return "*" + s.of(t.Elem())
	case *types.Slice:
		return "[]" + s.of(t.Elem())
	case *types.Array:
		return "[" + strconv.FormatInt(t.Len(), 10) + "]" + s.of(t.Elem())
	case *types.Map:
		return "map[" + s.of(t.Key()) + "]" + s.of(t.Elem())
	case *types.Chan:
		return [...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + s.of(t.Elem())
	case *types.Signature:
		return "func" + s.signature(t)
	case *types.Struct:
		fields := make([]string, t.NumFields())
		for i := range fields {
			fields[i] = s.field(t.Field(i), t.Tag(i))
		}
		return braced("struct", fields)
	case *types.Interface:
		var methods []string
		for m := range t.Methods() {
			name := m.Name()
			if !m.Exported() {
				name = s(m.Pkg()) + "." + name
			}
			methods = append(methods, name+s.signature(m.Signature()))
		}
		return braced("interface", methods)
	}
	return t.String()
}

func (s spelling) named(t *types.Named) string {
	name := t.Obj().Name()
	if pkg := t.Obj().Pkg(); pkg != nil {
		name = s(pkg) + "." + name
	}
	var args []string
	for arg := range t.TypeArgs().Types() {
		args = append(args, spelling(linkName).of(arg))
	}
	if args == nil {
		return name
	}
	return name + "[" + strings.Join(args, ",") + "]"
}

// linkName is what the linker calls a package.
func linkName(pkg *types.Package) string {
	if pkg.Name() == "main" {
		return "main"
	}
	return pkg.Path()
}

func (s spelling) field(v *types.Var, tag string) string {
	text := s.of(v.Type())
	if !v.Embedded() {
		text = v.Name() + " " + text
	}
	if tag != "" {
		text += " " + strconv.Quote(tag)
	}
	return text
}

func (s spelling) signature(t *types.Signature) string {
	list := func(tuple *types.Tuple) (names []string) {
		for v := range tuple.Variables() {
			names = append(names, s.of(v.Type()))
		}
		return names
	}
	return gotype.Signature(list(t.Params()), list(t.Results()), t.Variadic())
}

func braced(keyword string, members []string) string {
	if len(members) == 0 {
		return keyword + " {}"
	}
	return keyword + " { " + strings.Join(members, "; ") + " }"
}
