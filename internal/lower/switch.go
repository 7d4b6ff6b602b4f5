package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/gander-gpu/gander/internal/ir"
)

// clauses lowers the cases of a switch in order, and the default last.
func (f *function) clauses(body *ast.BlockStmt, name types.Object, matches func(ast.Expr) *ir.Value, run func(i int)) {
	f.leavable(token.BREAK, name, func(end *ir.Value) {
		otherwise := -1
		for i, clause := range body.List {
			list := clause.(*ast.CaseClause).List
			if list == nil {
				otherwise = i
				continue
			}
			chosen := f.Bool(false)
			for _, e := range list {
				chosen = f.choose(f.Op(ir.Not, chosen), func() value { return value{matches(e)} }, value{f.Bool(true)})[0]
			}
			f.When(chosen, func() {
				run(i)
				f.Break(end)
			})
		}
		if otherwise >= 0 && !f.Dead() {
			run(otherwise)
		}
	})
}

func (f *function) switchStmt(s *ast.SwitchStmt, name types.Object) {
	if f.statement(s.Init); f.Dead() {
		return
	}
	tag := operand{typ: types.Typ[types.Bool], val: value{f.Bool(true)}}
	if s.Tag != nil {
		f.callsFirst(s.Tag)
		tag = f.evaluated(s.Tag)
	}
	matches := func(e ast.Expr) *ir.Value {
		f.callsFirst(e)
		return f.equalOperands(tag, f.evaluated(e))
	}
	f.clauses(s.Body, name, matches, func(i int) {
		for _, clause := range s.Body.List[i:] {
			body := clause.(*ast.CaseClause).Body
			if f.statements(body); !fallsThrough(body) || f.Dead() {
				return
			}
		}
	})
}

func fallsThrough(body []ast.Stmt) bool {
	for len(body) > 0 {
		switch last := body[len(body)-1].(type) {
		case *ast.LabeledStmt:
			body = []ast.Stmt{last.Stmt}
		case *ast.EmptyStmt:
			body = body[:len(body)-1]
		case *ast.BranchStmt:
			return last.Tok == token.FALLTHROUGH
		default:
			return false
		}
	}
	return false
}

func (f *function) typeSwitch(s *ast.TypeSwitchStmt, name types.Object) {
	if f.statement(s.Init); f.Dead() {
		return
	}
	var guard ast.Expr
	switch a := s.Assign.(type) {
	case *ast.ExprStmt:
		guard = a.X
	case *ast.AssignStmt:
		guard = a.Rhs[0]
	}
	subject := ast.Unparen(guard).(*ast.TypeAssertExpr).X
	x := f.ordered(subject)
	matches := func(e ast.Expr) *ir.Value {
		if f.info().Types[e].IsNil() {
			return f.Op(ir.Eq, x[0], f.null())
		}
		return f.holds(x, f.typeOf(e))
	}
	f.clauses(s.Body, name, matches, func(i int) {
		clause := s.Body.List[i].(*ast.CaseClause)
		if v, ok := f.info().Implicits[clause].(*types.Var); ok {
			f.declare(v, f.content(x, f.varType(v)))
		}
		f.statements(clause.Body)
	})
}
