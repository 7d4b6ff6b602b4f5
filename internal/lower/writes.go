package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gander-gpu/gander/internal/source"
)

// write is a place that may change a variable or the memory that it refers to.
type write struct {
	pos  token.Pos
	what string // completes "function f ..."
}

// writeSearch looks for the writes to one variable. It follows references to it into local variables
// and the parameters of known functions, and takes any other use of one for a write.
type writeSearch struct {
	prog    *source.Program
	root    *types.Var
	flat    bool // no element or field of the variable holds a reference
	inert   bool // nothing can be changed through a copy of it
	aliases map[*types.Var]bool
}

func newWriteSearch(prog *source.Program, v *types.Var) *writeSearch {
	content := v.Type()
	if isIndirect(content) && basicInfo(content) == 0 {
		content = content.Underlying().(interface{ Elem() types.Type }).Elem()
	}
	return &writeSearch{prog: prog, root: v, flat: !holdsReference(content), aliases: map[*types.Var]bool{}}
}

// holdsReference reports whether memory may be changed through a copy of a t.
func holdsReference(t types.Type) bool {
	if t == nil {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() == types.UnsafePointer || t.Kind() == types.Invalid
	case *types.Array:
		return holdsReference(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return holdsReference(v.Type()) })
	}
	return true
}

// mentionsOf visits each identifier in node that may denote obj, with the nodes around it, the
// outermost first, until visit returns false. The checker may skip the operands of a faulty expression,
// so a name that it has not resolved counts.
func mentionsOf(info *types.Info, node ast.Node, obj types.Object, visit func(id *ast.Ident, around []ast.Node) bool) {
	more := true
	ast.PreorderStack(node, nil, func(n ast.Node, around []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && more && id.Name == obj.Name() {
			s, _ := around[len(around)-1].(*ast.SelectorExpr)
			if found := info.ObjectOf(id); found == obj || found == nil && (s == nil || s.Sel != id) {
				more = visit(id, around)
			}
		}
		return more
	})
}

// in finds a write by way of v, which is the variable or an alias of it, in a node of fn.
func (s *writeSearch) in(fn *source.Func, node ast.Node, v *types.Var) (found *write) {
	mentionsOf(s.prog.Info, node, v, func(id *ast.Ident, around []ast.Node) bool {
		if s.prog.Info.Defs[id] == nil {
			found = s.mention(fn, id, around, v != s.root)
		}
		return found == nil
	})
	return found
}

// mention climbs from a name to the whole expression that denotes a part of the variable or refers
// to one, and judges its use.
func (s *writeSearch) mention(fn *source.Func, id *ast.Ident, around []ast.Node, alias bool) *write {
	info := s.prog.Info
	var e ast.Expr = id
	inside := !alias && !holdsReference(s.root.Type()) // e is a part, not a reference
	for i := len(around) - 1; ; i-- {
		switch parent := around[i].(type) {
		case *ast.ParenExpr:
			e = parent
			continue
		case *ast.StarExpr: // which may give the variable itself
			e, inside = parent, !holdsReference(s.root.Type())
			continue
		case *ast.IndexExpr:
			if parent.X == e {
				e, inside = parent, true
				continue
			}
		case *ast.SelectorExpr:
			if sel := info.Selections[parent]; sel == nil || sel.Kind() != types.FieldVal {
				return s.method(parent, sel)
			}
			e, inside = parent, true
			continue
		case *ast.SliceExpr:
			if parent.X == e {
				e, inside = parent, false
				continue
			}
		case *ast.UnaryExpr:
			if parent.Op == token.AND && alias && e == id {
				return escape(e)
			} else if parent.Op == token.AND {
				e, inside = parent, false
				continue
			}
		}
		switch {
		case isTarget(around[i], e) && alias && e == id:
			return nil
		case isTarget(around[i], e):
			return &write{e.Pos(), "changes it"}
		case inside && s.flat, s.inert && e == id, !holdsReference(info.TypeOf(e)), s.onlyReads(fn, around[i], e):
			return nil
		}
		return escape(e)
	}
}

func escape(e ast.Expr) *write {
	return &write{e.Pos(), "hands on a reference through which it could change"}
}

func isTarget(parent ast.Node, e ast.Expr) bool {
	switch parent := parent.(type) {
	case *ast.AssignStmt:
		return slices.Contains(parent.Lhs, e)
	case *ast.RangeStmt:
		return parent.Key == e || parent.Value == e
	}
	_, ok := parent.(*ast.IncDecStmt)
	return ok
}

func (s *writeSearch) method(e *ast.SelectorExpr, sel *types.Selection) *write {
	if sel == nil {
		return escape(e)
	}
	method := sel.Obj().(*types.Func)
	if holdsReference(method.Signature().Recv().Type()) && !s.readsParameter(method, 0) {
		return &write{e.Pos(), "calls its method " + method.Name() + ", which could change it"}
	}
	return nil
}

// onlyReads reports whether nothing is written through the reference e, an operand of parent.
func (s *writeSearch) onlyReads(fn *source.Func, parent ast.Node, e ast.Expr) bool {
	info := s.prog.Info
	switch parent := parent.(type) {
	case *ast.BinaryExpr: // equal tables share their memory, so their addresses must not be compared
		return info.Types[parent.X].IsNil() || info.Types[parent.Y].IsNil()
	case *ast.RangeStmt:
		return s.flat || (isIndirect(info.TypeOf(e)) || info.TypeOf(e) != nil && isAggregate(info.TypeOf(e))) && s.readsInto(fn, parent.Value)
	case *ast.AssignStmt:
		return len(parent.Lhs) == len(parent.Rhs) && s.readsInto(fn, parent.Lhs[slices.Index(parent.Rhs, e)])
	case *ast.ValueSpec:
		return len(parent.Names) == len(parent.Values) && s.readsInto(fn, parent.Names[slices.Index(parent.Values, e)])
	case *ast.CallExpr:
		return parent.Fun != e && s.readsArgument(parent, slices.Index(parent.Args, e))
	}
	return false
}

// readsInto reports whether nothing is written through a reference that is assigned to target.
func (s *writeSearch) readsInto(fn *source.Func, target ast.Expr) bool {
	if isBlank(target) {
		return true
	}
	id, _ := target.(*ast.Ident)
	v, ok := s.prog.Info.ObjectOf(id).(*types.Var)
	return ok && v.Kind() != types.PackageVar && v.Kind() != types.ResultVar && s.readsAlias(fn, v)
}

func (s *writeSearch) readsAlias(fn *source.Func, v *types.Var) bool {
	if s.aliases[v] || !holdsReference(v.Type()) {
		return true
	}
	s.aliases[v] = true
	return s.in(fn, fn.Lit.Body, v) == nil
}

func (s *writeSearch) readsArgument(call *ast.CallExpr, i int) bool {
	info := s.prog.Info
	spread := call.Ellipsis.IsValid() && i == len(call.Args)-1
	switch name := builtinName(info, call.Fun); {
	case name == "len", name == "cap", info.Types[call].Value != nil:
		return true
	case name == "copy" && i == 1, name == "append" && spread:
		return s.flat
	case info.Types[call.Fun].IsType():
		return !holdsReference(info.TypeOf(call)) && basicInfo(info.TypeOf(call))&types.IsInteger == 0
	}
	if name, ok := strings.CutPrefix(qualifiedName(info, call.Fun), "fmt."); ok {
		return s.flat && strings.Contains(strings.ToLower(name), "print") && (i > 0 || name[0] != 'F')
	}
	callee, _ := info.Uses[functionName(info, call.Fun)].(*types.Func)
	receivers := 0
	if e, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && info.Selections[e] != nil && info.Selections[e].Kind() == types.MethodVal {
		callee, receivers = info.Selections[e].Obj().(*types.Func), 1
	}
	if callee == nil || callee.Signature().Variadic() && i >= callee.Signature().Params().Len()-1 && !spread {
		return false
	}
	return s.readsParameter(callee, receivers+i)
}

// readsParameter reports whether a function writes nothing through parameter i, counting its receiver.
func (s *writeSearch) readsParameter(callee *types.Func, i int) bool {
	fn, err := s.prog.Func(callee)
	if err != nil {
		return false
	}
	params := s.prog.Info.TypeOf(fn.Lit).(*types.Signature).Params()
	return i < params.Len() && s.readsAlias(fn, params.At(i))
}
