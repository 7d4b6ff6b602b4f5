package launches

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gander-gpu/gander/internal/gotype"
	"github.com/gander-gpu/gander/internal/source"
)

// follow works out what the source tells of an SSA value.
func (f *finder) follow(v ssa.Value) *value {
	if f.values[v] == nil {
		f.values[v] = unknown // for a value that depends on itself
		f.values[v] = f.derive(v).bounded()
	}
	return f.values[v]
}

func (f *finder) followAll(values []ssa.Value) []*value {
	all := make([]*value, len(values))
	for i, v := range values {
		all[i] = f.follow(v)
	}
	return all
}

func (f *finder) derive(v ssa.Value) *value {
	switch v := v.(type) {
	case *ssa.Const:
		return constantValue(v)
	case *ssa.Function:
		return f.function(v)
	case *ssa.MakeClosure:
		return f.function(v.Fn.(*ssa.Function))
	case *ssa.Parameter:
		return &value{Op: opParam, ID: v.Parent().String(), N: int64(slices.Index(v.Parent().Params, v))}
	case *ssa.MakeInterface:
		return box(f.Describe(v.X.Type()), f.follow(v.X))
	case *ssa.ChangeType:
		if isInterface(v.Type()) && !isInterface(v.X.Type()) {
			return box(f.Describe(v.X.Type()), f.follow(v.X))
		}
		return f.follow(v.X)
	case *ssa.ChangeInterface:
		return f.follow(v.X)
	case *ssa.Phi:
		return f.phi(v)
	case *ssa.UnOp:
		if v.Op == token.MUL {
			return f.load(v.X)
		}
	case *ssa.Field:
		return f.follow(v.X).part(v.Field)
	case *ssa.Extract:
		return f.follow(v.Tuple).part(v.Index)
	case *ssa.Index:
		return f.element(f.follow(v.X), v.Index)
	case *ssa.Slice:
		if _, ofArray := v.X.Type().Underlying().(*types.Pointer); v.Low == nil && v.High == nil && ofArray {
			return f.load(v.X)
		} else if v.Low == nil && v.High == nil {
			return f.follow(v.X)
		}
	case *ssa.MakeMap, *ssa.Lookup, *ssa.Next:
		return f.throughMap(v)
	case *ssa.Call:
		return f.result(v)
	}
	return unknown
}

func isInterface(t types.Type) bool {
	_, isParam := types.Unalias(t).(*types.TypeParam)
	return !isParam && types.IsInterface(t)
}

func constantValue(c *ssa.Const) *value {
	_, isSlice := c.Type().Underlying().(*types.Slice)
	switch {
	case c.Value != nil && c.Value.Kind() == constant.Int:
		if n, exact := constant.Int64Val(c.Value); exact {
			return &value{Op: opInt, N: n}
		}
	case c.Value != nil && c.Value.Kind() == constant.Bool:
		if constant.BoolVal(c.Value) {
			return &value{Op: opInt, N: 1}
		}
		return &value{Op: opInt}
	case isInterface(c.Type()):
		return &value{Op: opNil}
	case isSlice:
		return listOf()
	}
	return unknown
}

// function gives the place of a function, of a method expression or of a method value.
func (f *finder) function(fn *ssa.Function) *value {
	var place source.Place
	obj, _ := fn.Object().(*types.Func)
	switch {
	case fn.Parent() != nil:
		place = source.Place{Package: f.pass.Pkg.Path(), At: gotype.Position(f.Fset, fn.Pos())}
		for param := range fn.TypeParams().TypeParams() {
			place.TypeArgs = append(place.TypeArgs, f.Describe(param))
		}
		f.literals[place.At] = fn
	case obj == nil || obj.Pkg() == nil:
		return unknown
	case strings.HasSuffix(fn.Name(), "$bound"):
		place = source.Place{Package: obj.Pkg().Path(), Name: obj.Name(), Receiver: f.Describe(obj.Signature().Recv().Type()), Bound: true}
	case obj.Signature().Recv() != nil:
		place = source.Place{Package: obj.Pkg().Path(), Name: obj.Name(), Receiver: f.Describe(fn.Signature.Params().At(0).Type())}
	default:
		place = source.Place{Package: obj.Pkg().Path(), Name: obj.Name(), TypeArgs: f.typeArgs(fn)}
		place.InGeneric = slices.ContainsFunc(place.TypeArgs, (*gotype.Type).Generic)
	}
	return &value{Op: opFunc, Place: &place}
}

func (f *finder) typeArgs(fn *ssa.Function) []*gotype.Type {
	var args []*gotype.Type
	for _, t := range fn.TypeArgs() {
		args = append(args, f.Describe(t))
	}
	return args
}

// phi gives the choice that a branch makes. Those of one block go the same way.
func (f *finder) phi(v *ssa.Phi) *value {
	if _, basic := v.Type().Underlying().(*types.Basic); basic {
		return unknown // the first of a counter's values would say nothing of the rest
	}
	level := mixed
	if _, isFunc := v.Type().Underlying().(*types.Signature); isFunc {
		level = sure // whichever it is, it takes the same arguments
	}
	for _, from := range v.Block().Preds {
		level = max(level, reached(from))
	}
	return build(value{Op: opChoice, ID: v.Parent().String() + " block " + v.Block().String(), N: int64(level)}, f.followAll(v.Edges)...)
}

// element gives an element of a list. Those that one variable picks from several lists go together.
func (f *finder) element(list *value, index ssa.Value) *value {
	if i := f.follow(index); i.Op == opInt && i.N >= 0 {
		return list.part(int(i.N))
	}
	if step, ok := index.(*ssa.BinOp); ok && step.Block().Comment == "rangeindex.loop" {
		return anyOf(list, index, sure)
	}
	return anyOf(list, index, mixed)
}

func anyOf(list *value, picker ssa.Value, level certainty) *value {
	id := picker.Name()
	if picker.Parent() != nil {
		id = picker.Parent().String() + " " + id
	}
	return build(value{Op: opEach, ID: id, N: int64(level)}, list)
}

// throughMap treats a map as the list of the elements that its maker puts in it.
func (f *finder) throughMap(v ssa.Value) *value {
	switch v := v.(type) {
	case *ssa.MakeMap:
		var elements []*value
		for _, user := range *v.Referrers() {
			if update, ok := user.(*ssa.MapUpdate); ok && update.Map == v {
				elements = append(elements, f.follow(update.Value))
			}
		}
		return listOf(elements...)
	case *ssa.Lookup:
		element := anyOf(f.follow(v.X), v, mixed)
		if v.CommaOk {
			return listOf(element, unknown)
		}
		return element
	case *ssa.Next:
		return listOf(unknown, unknown, anyOf(f.follow(v.Iter.(*ssa.Range).X), v, sure))
	}
	return unknown
}

// result gives what a call returns.
func (f *finder) result(call *ssa.Call) *value {
	args := call.Call.Args
	if builtin, ok := call.Call.Value.(*ssa.Builtin); ok && builtin.Name() == "append" {
		return build(value{Op: opAppended}, f.followAll(args)...)
	}
	callee := f.callee(&call.Call)
	switch fullName(callee) {
	case module + ".Range":
		return build(value{Op: opRange}, f.followAll(args)...)
	case "(" + module + ".Grid).Group":
		return build(value{Op: opGroup}, f.followAll(args)...)
	}
	if callee == nil || !mayLead(call.Type()) {
		return unknown
	}
	if result := f.resultOf(callee); result != nil {
		return f.bind(result, callee, args)
	}
	return unknown
}

// mayLead reports whether a result of type t is worth following: it could be a kernel, an argument in an
// interface, or a grid.
func mayLead(t types.Type) bool {
	if tuple, ok := t.(*types.Tuple); ok {
		return slices.ContainsFunc(slices.Collect(tuple.Variables()), func(v *types.Var) bool { return mayLead(v.Type()) })
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		t = u.Elem()
	case *types.Slice:
		t = u.Elem()
	}
	switch u := t.Underlying().(type) {
	case *types.Signature:
		return true
	case *types.Interface:
		return u.Empty()
	}
	return types.TypeString(types.Unalias(t), nil) == module+".Grid"
}
