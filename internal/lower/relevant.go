package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gander-gpu/gander/internal/source"
)

// relevance finds the statements of an init function that some variables depend on.
type relevance struct {
	prog *source.Program
	fn   *source.Func
	// needed holds those variables, the functions that change them, and the local variables of relevant code.
	needed  []types.Object
	skipped map[ast.Stmt]bool
}

// irrelevant gives the statements of fn that neither change the needed variables nor lead to a change.
func irrelevant(prog *source.Program, fn *source.Func, needed []types.Object) map[ast.Stmt]bool {
	r := &relevance{prog: prog, fn: fn, needed: slices.Clone(needed)}
	for known := 0; known < len(r.needed); {
		known, r.skipped = len(r.needed), map[ast.Stmt]bool{}
		list := fn.Lit.Body.List
		for len(list) > 0 && !r.changes(list[len(list)-1]) && !jumps(list[len(list)-1], token.GOTO) {
			r.skipped[list[len(list)-1]], list = true, list[:len(list)-1]
		}
		r.visit(&ast.BlockStmt{List: list})
	}
	return r.skipped
}

// visit goes over a statement that is relevant.
func (r *relevance) visit(root ast.Stmt) {
	ast.PreorderStack(root, nil, func(n ast.Node, around []ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			v, ok := r.prog.Info.ObjectOf(n).(*types.Var)
			if ok && v.Kind() != types.PackageVar && !v.IsField() && !slices.Contains(r.needed, types.Object(v)) {
				r.needed = append(r.needed, v)
			}
		case ast.Stmt:
			if n != root && isOptional(n, around) && !r.changes(n) && !leaves(n) {
				r.skipped[n] = true
				return false
			}
		}
		return true
	})
}

// isOptional reports whether s stands in a list of statements of the function itself.
func isOptional(s ast.Stmt, around []ast.Node) bool {
	if _, clause := s.(*ast.CaseClause); clause || slices.ContainsFunc(around, isA[*ast.FuncLit]) {
		return false
	}
	parent := around[len(around)-1]
	return isA[*ast.BlockStmt](parent) || isA[*ast.CaseClause](parent)
}

func isA[T ast.Node](n ast.Node) bool {
	_, ok := n.(T)
	return ok
}

// changes reports whether s may declare or change something that is needed.
func (r *relevance) changes(s ast.Stmt) bool {
	return slices.ContainsFunc(r.needed, func(obj types.Object) bool {
		if v, ok := obj.(*types.Var); ok {
			return s.Pos() <= v.Pos() && v.Pos() < s.End() || newWriteSearch(r.prog, v).in(r.fn, s, v) != nil
		}
		called := false
		mentionsOf(r.prog.Info, s, obj, func(*ast.Ident, []ast.Node) bool {
			called = true
			return false
		})
		return called
	})
}

// leaves reports whether s may jump to a place outside itself.
func leaves(s ast.Stmt) bool {
	return jumps(s, token.GOTO, token.RETURN, token.BREAK, token.CONTINUE, token.FALLTHROUGH)
}

// jumps reports whether s holds a jump of one of the kinds that is not plainly its own affair.
func jumps(s ast.Stmt, kinds ...token.Token) (found bool) {
	ast.PreorderStack(s, nil, func(n ast.Node, around []ast.Node) bool {
		switch n := n.(type) {
		case *ast.ReturnStmt:
			found = found || slices.Contains(kinds, token.RETURN)
		case *ast.BranchStmt:
			looped := slices.ContainsFunc(around, isA[*ast.ForStmt]) || slices.ContainsFunc(around, isA[*ast.RangeStmt])
			found = found || slices.Contains(kinds, n.Tok) && (n.Label != nil || !looped)
		}
		return !isA[*ast.FuncLit](n)
	})
	return found
}
