package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/gander-gpu/gander/internal/source"
)

// usage is what a function does to a variable beyond declaring and reading it.
type usage uint8

const (
	assigned  usage = 1 << iota
	addressed       // a pointer to it, or into it, may exist
	captured        // a function literal mentions it
	// predeclared variables have their memory before their declaration runs, as all rounds of a loop share them.
	predeclared
)

type usages map[*types.Var]usage

func (l *Lowerer) usagesIn(fn *source.Func) usages {
	if l.usages[fn] == nil {
		l.usages[fn] = findUsages(l.prog.Info, fn.Lit.Body)
	}
	return l.usages[fn]
}

func findUsages(info *types.Info, root ast.Node) usages {
	found := usages{}
	mark := func(u usage, targets ...ast.Expr) {
		for _, e := range targets {
			if v := rootVariable(info, e); v != nil {
				found[v] |= u
			}
		}
	}
	var literals []*ast.FuncLit
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			mark(assigned, n.Lhs...)
		case *ast.IncDecStmt:
			mark(assigned, n.X)
		case *ast.RangeStmt:
			mark(assigned, n.Key, n.Value)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				mark(addressed, n.X)
			}
		case *ast.SliceExpr:
			if !isIndirect(info.TypeOf(n.X)) {
				mark(addressed, n.X)
			}
		case *ast.SelectorExpr:
			if s := info.Selections[n]; s != nil && s.Kind() == types.MethodVal && !isPointer(s.Recv()) {
				if recv := s.Obj().(*types.Func).Signature().Recv(); recv != nil && isPointer(recv.Type()) {
					mark(addressed, n.X)
				}
			}
		case *ast.FuncLit:
			literals = append(literals, n)
		case *ast.Ident:
			for len(literals) > 0 && literals[len(literals)-1].End() <= n.Pos() {
				literals = literals[:len(literals)-1]
			}
			if v, ok := info.Uses[n].(*types.Var); ok && len(literals) > 0 && v.Pos() < literals[len(literals)-1].Pos() {
				found[v] |= captured
			}
		}
		return true
	})
	return found
}

func isPointer(t types.Type) bool {
	_, ok := pointee(t)
	return ok
}

// isIndirect reports whether the parts of a value of type t surely lie outside it.
func isIndirect(t types.Type) bool {
	if t == nil {
		return false
	}
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice:
		return true
	}
	return basicInfo(t)&types.IsString != 0
}

// rootVariable gives the variable, declared earlier, of which e may denote a part.
func rootVariable(info *types.Info, e ast.Expr) *types.Var {
	for {
		switch x := e.(type) {
		case *ast.Ident:
			v, _ := info.Uses[x].(*types.Var)
			return v
		case *ast.ParenExpr:
			e = x.X
			continue
		case *ast.SelectorExpr:
			if e = x.X; info.Selections[x] == nil {
				e = x.Sel
				continue
			}
		case *ast.IndexExpr:
			e = x.X
		default:
			return nil
		}
		if isIndirect(info.TypeOf(e)) {
			return nil
		}
	}
}
