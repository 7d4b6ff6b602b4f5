package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

func (f *function) statement(s ast.Stmt) {
	if s == nil || f.Dead() || f.l.replay != nil && f.l.replay.skipped[s] {
		return
	}
	outer := f.stmt
	f.stmt = s
	f.at(s.Pos())
	f.guarded(func() { f.labelled(s, nil) })
	f.stmt = outer
}

// labelled lowers a statement that has the given label, if any.
func (f *function) labelled(s ast.Stmt, name types.Object) {
	switch s := s.(type) {
	case *ast.LabeledStmt:
		f.labelled(s.Stmt, f.info().Defs[s.Label])
	case *ast.BlockStmt:
		f.statements(s.List)
	case *ast.ExprStmt:
		f.expr(s.X)
	case *ast.DeclStmt:
		f.declarations(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		f.assignment(s)
	case *ast.IncDecStmt:
		f.incDec(s)
	case *ast.IfStmt:
		f.ifStmt(s)
	case *ast.ForStmt:
		f.forStmt(s, name)
	case *ast.RangeStmt:
		f.rangeStmt(s, name)
	case *ast.SwitchStmt:
		f.switchStmt(s, name)
	case *ast.TypeSwitchStmt:
		f.typeSwitch(s, name)
	case *ast.BranchStmt:
		f.branch(s)
	case *ast.ReturnStmt:
		f.returnStmt(s)
	case *ast.GoStmt:
		f.refuse("cannot start a goroutine: a device has no scheduler; launch more items instead")
	case *ast.DeferStmt:
		f.refuse("cannot defer: a panic stops an item at once, so the call might not run; call it before each return")
	case *ast.SendStmt, *ast.SelectStmt:
		f.refuse(noChannels)
	}
}

// maxNestedElses is the longest chain of else-ifs that is lowered as it is written, each within the last.
// The links of a longer one follow each other, as the cases of a switch do.
const maxNestedElses = 16

func (f *function) ifStmt(s *ast.IfStmt) {
	choose := func(s *ast.IfStmt, after func(), otherwise ast.Stmt) {
		if f.statement(s.Init); !f.Dead() {
			f.If(f.ordered(s.Cond)[0], nil, func(*ir.Value) { f.statement(s.Body); after() }, func(*ir.Value) { f.statement(otherwise) })
		}
	}
	var chain []*ast.IfStmt
	for link := s; link != nil; link, _ = link.Else.(*ast.IfStmt) {
		chain = append(chain, link)
	}
	if len(chain) <= maxNestedElses {
		choose(s, func() {}, s.Else)
		return
	}
	f.Block(nil, func(end *ir.Value) {
		for _, link := range chain {
			f.stmt = link
			f.at(link.Pos())
			f.guarded(func() { choose(link, func() { f.Break(end) }, nil) })
		}
		f.statement(chain[len(chain)-1].Else)
	})
}

func (f *function) declarations(d *ast.GenDecl) {
	if d.Tok != token.VAR {
		return
	}
	for _, spec := range d.Specs {
		spec := spec.(*ast.ValueSpec)
		names := make([]ast.Expr, len(spec.Names))
		for i, id := range spec.Names {
			if names[i] = id; len(spec.Values) == 0 {
				f.declareZero(f.defined(id), false)
			}
		}
		if len(spec.Values) > 0 {
			f.assign(names, spec.Values)
		}
	}
}

// defined gives the variable that e declares, or nil.
func (f *function) defined(e ast.Expr) *types.Var {
	id, _ := e.(*ast.Ident)
	v, _ := f.info().Defs[id].(*types.Var)
	return v
}

func isBlank(e ast.Expr) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	return e == nil || ok && id.Name == "_"
}

func (f *function) assignment(s *ast.AssignStmt) {
	if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
		f.assign(s.Lhs, s.Rhs)
		return
	}
	f.callsFirst(s.Lhs[0], s.Rhs[0])
	op := s.Tok - token.ADD_ASSIGN + token.ADD
	f.update(s.Lhs[0], s.TokPos, op, func(types.Type) operand { return f.evaluated(s.Rhs[0]) })
}

func (f *function) incDec(s *ast.IncDecStmt) {
	op := token.ADD
	if s.Tok == token.DEC {
		op = token.SUB
	}
	f.callsFirst(s.X)
	f.update(s.X, s.TokPos, op, func(t types.Type) operand { return operand{typ: t, val: f.constant(t, one)} })
}

// update lowers `target op= right`.
func (f *function) update(target ast.Expr, pos token.Pos, op token.Token, right func(types.Type) operand) {
	place := f.operand(target)
	x := operand{typ: place.typ, val: f.load(place)}
	y := right(place.typ)
	f.at(pos)
	f.store(place.typ, place.addr, f.arithmetic(op, x, y))
}

// assign lowers an assignment or a declaration. Go evaluates the operands on the left, then the
// right side, and then checks and assigns from left to right.
func (f *function) assign(lhs, rhs []ast.Expr) {
	f.callsFirst(lhs...)
	f.callsFirst(rhs...)
	if len(lhs) == 1 {
		x := f.evaluated(rhs[0])
		f.destination(lhs[0], false)(x)
		return
	}
	if first := slices.IndexFunc(lhs, func(e ast.Expr) bool { return !isA[*ast.Ident](e) }); first >= 0 && len(rhs) > 1 {
		// The Go compiler starts with the values that an assignment to memory might change.
		for _, e := range rhs[first+1:] {
			f.early[e] = f.expr(e)
		}
	}
	values := f.spread(rhs)
	targets := make([]func(operand), len(lhs))
	for i, e := range lhs {
		targets[i] = f.destination(e, true)
	}
	for i, x := range values {
		targets[i](x)
	}
}

// destination evaluates the operands of an assignment's target, and gives the function that assigns to it.
func (f *function) destination(e ast.Expr, ahead bool) func(operand) {
	if isBlank(e) {
		return func(operand) {}
	}
	if v := f.defined(e); v != nil {
		return func(x operand) { f.declare(v, f.assignable(x, f.varType(v))) }
	}
	locate := f.deferred(e, ahead)
	return func(x operand) {
		place := locate()
		f.store(place.typ, place.addr, f.assignable(x, place.typ))
	}
}

// spread evaluates a list of expressions, or one that has several values.
func (f *function) spread(list []ast.Expr) []operand {
	var values []operand
	for _, e := range list {
		tuple, ok := f.typeOf(e).(*types.Tuple)
		if !ok {
			values = append(values, f.evaluated(e))
			continue
		}
		values = append(values, f.split(tuple, f.expr(e))...)
	}
	return values
}

// split divides the scalars of a tuple among its members.
func (f *function) split(tuple *types.Tuple, rest value) []operand {
	var values []operand
	for v := range tuple.Variables() {
		n := len(f.shape(v.Type()).scalars())
		values, rest = append(values, f.held(v.Type(), rest[:n:n])), rest[n:]
	}
	return values
}

func (f *function) returnStmt(s *ast.ReturnStmt) {
	f.callsFirst(s.Results...)
	for i, x := range f.spread(s.Results) {
		place := f.variable(f.results[i])
		f.store(place.typ, place.addr, f.assignable(x, place.typ))
	}
	f.jump(jump{kind: token.RETURN})
}
