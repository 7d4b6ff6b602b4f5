package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// rounds adds a loop of the program's own.
func (f *function) rounds(looped []*ir.Var, body ir.Arm) {
	f.loops++
	f.lastPos = token.NoPos
	f.Loop(looped, nil, func(done *ir.Value) {
		f.countRound()
		body(done)
	})
	f.loops--
	f.lastPos = token.NoPos
}

// loopBody lowers the body of a for statement, which a break leaves for done.
func (f *function) loopBody(body *ast.BlockStmt, name types.Object, done *ir.Value) {
	f.within(target{jump: jump{token.BREAK, name}, label: done}, func() {
		f.leavable(token.CONTINUE, name, func(*ir.Value) { f.statement(body) })
	})
}

func (f *function) forStmt(s *ast.ForStmt, name types.Object) {
	if f.statement(s.Init); f.Dead() {
		return
	}
	renewed := f.renewedVariables(s)
	// The post statement acts on the next round's variables. If it could tell, it runs in that round.
	var started []*ir.Var
	if s.Post != nil && len(renewed) > 0 {
		uses := findUsages(f.info(), s.Post)
		if slices.ContainsFunc(renewed, func(v *types.Var) bool { return uses[v]&(addressed|captured) != 0 }) {
			started = variables(value{f.Bool(false)})
		}
	}
	f.rounds(started, func(done *ir.Value) {
		outer := make([]operand, len(renewed))
		for i, v := range renewed {
			outer[i] = f.vars[v]
			f.vars[v] = operand{typ: outer[i].typ, addr: f.fresh(outer[i].typ, f.load(outer[i]))}
		}
		if started != nil {
			f.When(started[0].Value, func() { f.statement(s.Post) })
			started[0].Value = f.Bool(true)
		}
		if s.Cond != nil {
			f.BreakIf(f.Op(ir.Not, f.ordered(s.Cond)[0]), done)
		}
		f.loopBody(s.Body, name, done)
		for i, v := range renewed {
			f.store(outer[i].typ, outer[i].addr, f.load(f.vars[v]))
			f.vars[v] = outer[i]
		}
		if started == nil {
			f.statement(s.Post)
		}
	})
}

// renewedVariables lists the loop's variables for which it matters that each round has its own.
func (f *function) renewedVariables(s *ast.ForStmt) []*types.Var {
	if f.src.SharedLoopVars {
		return nil
	}
	var vars []*types.Var
	for _, v := range f.declaredBy(s.Init) {
		if f.uses[v]&(addressed|captured) != 0 && f.uses[v]&(addressed|assigned) != 0 {
			vars = append(vars, v)
		}
	}
	return vars
}

func (f *function) rangeStmt(s *ast.RangeStmt, name types.Object) {
	t := f.typeOf(s.X)
	f.at(s.X.Pos())
	f.refuseRuntimeType(t)
	if f.src.SharedLoopVars {
		for _, e := range []ast.Expr{s.Key, s.Value} {
			if v := f.defined(e); v != nil {
				f.uses[v] |= predeclared
				f.vars[v] = operand{typ: f.varType(v), addr: f.local(f.varType(v))}
			}
		}
	}
	switch sig, isFunc := t.Underlying().(*types.Signature); {
	case isFunc:
		f.rangeFunc(s, name, sig)
	case basicInfo(t)&types.IsInteger != 0:
		f.rangeCount(s, name, types.Default(t), f.ordered(s.X)[0], nil)
	case basicInfo(t)&types.IsString != 0:
		f.rangeString(s, name)
	default:
		f.rangeElements(s, name, t)
	}
}

// setIteration assigns a range statement's variables.
func (f *function) setIteration(s *ast.RangeStmt, values ...operand) {
	f.callsFirst(s.Key, s.Value)
	targets := []func(operand){f.destination(s.Key, true), f.destination(s.Value, true)}
	for i, x := range values {
		targets[i](x)
	}
}

// rangeCount ranges over the integers of type t below n; element, if set, gives the second value.
func (f *function) rangeCount(s *ast.RangeStmt, name types.Object, t types.Type, n *ir.Value, element func(i *ir.Value) operand) {
	reached := ir.Le
	if !f.shape(t).leaves[0].signed {
		reached = ir.LeU
	}
	i := ir.NewVar(f.Const(n.Type, 0))
	f.rounds([]*ir.Var{i}, func(done *ir.Value) {
		f.BreakIf(f.Op(reached, n, i.Value), done)
		values := []operand{{typ: t, val: value{i.Value}}}
		if element != nil && !isBlank(s.Value) {
			x := element(i.Value)
			values = append(values, f.held(x.typ, f.load(x)))
		}
		f.setIteration(s, values...)
		f.loopBody(s.Body, name, done)
		f.at(s.For)
		i.Value = f.OpInt(ir.Add, i.Value, 1)
	})
}

func (f *function) rangeElements(s *ast.RangeStmt, name types.Object, t types.Type) {
	integer := types.Typ[types.Int]
	base, indirect := pointee(t)
	array, isArray := base.Underlying().(*types.Array)
	if isArray && isBlank(s.Value) {
		if f.hasCall(s.X) { // or else its length is a constant, and it is not evaluated
			f.callsFirst(s.X)
			f.operand(s.X)
		}
		f.rangeCount(s, name, integer, f.int(array.Len()), nil)
		return
	}
	x := f.ordered(s.X)
	var seq sequence
	if indirect {
		seq = sequence{elem: array.Elem(), start: x[0], length: f.int(array.Len())}
	} else {
		seq = f.elements(f.held(t, x))
	}
	f.rangeCount(s, name, integer, seq.length, func(i *ir.Value) operand {
		if indirect {
			f.checkNil(x[0])
		}
		return f.element(seq, i)
	})
}

func (f *function) hasCall(e ast.Expr) (found bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok && f.info().Types[call].Value != nil {
			return false
		} else if ok {
			found = found || !f.info().Types[call.Fun].IsType()
		}
		return !isA[*ast.FuncLit](n)
	})
	return found
}

func (f *function) rangeString(s *ast.RangeStmt, name types.Object) {
	x := f.ordered(s.X)
	i := ir.NewVar(f.int(0))
	f.rounds([]*ir.Var{i}, func(done *ir.Value) {
		f.BreakIf(f.Op(ir.Le, x[1], i.Value), done)
		decoded := f.callRuntime("DecodeRune", x[0], x[1], i.Value)
		f.setIteration(s, operand{typ: types.Typ[types.Int], val: value{i.Value}}, operand{typ: types.Typ[types.Rune], val: decoded[:1]})
		f.loopBody(s.Body, name, done)
		i.Value = decoded[1]
	})
}

var (
	rangeContinued = &ir.Message{Format: "runtime error: range function continued iteration after function for loop body returned false"}
	rangeExhausted = &ir.Message{Format: "runtime error: range function continued iteration after whole loop exit"}
)

// exhausted takes the place of the number of the pending jump once an iterator has returned.
const exhausted = -1

// rangeFunc makes the body a closure. To jump out of it, it notes which jump it means and returns
// false; the jump is made when the iterator returns.
func (f *function) rangeFunc(s *ast.RangeStmt, name types.Object, iterator *types.Signature) {
	x := f.ordered(s.X)
	yield := iterator.Params().At(0).Type()
	params := yield.Underlying().(*types.Signature).Params()
	pending := f.temporary(types.Typ[types.Int32])
	var jumps []jump
	body := f.closure(f.name, yield, func(g *function) {
		g.results, g.loops, g.stmt = f.results, 1, s
		g.at(s.For)
		args := g.parameters(params)
		g.guarded(func() {
			state := g.variable(pending).addr
			before := g.Load(ir.I32, 4, 0, state)
			g.When(g.OpInt(ir.Ne, before, 0), func() {
				g.check(g.OpInt(ir.Ne, before, exhausted), rangeExhausted)
				g.check(g.Bool(false), rangeContinued)
			})
			g.leavable(token.CONTINUE, name, func(end *ir.Value) {
				g.escape = func(j jump) {
					if !slices.Contains(jumps, j) {
						jumps = append(jumps, j)
					}
					g.Store(4, state, g.Int(ir.I32, int64(slices.Index(jumps, j)+1)))
					g.Break(end)
				}
				values := make([]operand, len(args))
				for i, arg := range args {
					values[i] = g.held(params.At(i).Type(), arg)
				}
				g.setIteration(s, values...)
				g.statement(s.Body)
			})
			g.Return(g.OpInt(ir.Eq, g.Load(ir.I32, 4, 0, state), 0))
		})
	})
	f.leavable(token.BREAK, name, func(*ir.Value) {
		f.at(s.For)
		f.callValue(iterator, x, body)
		state := f.load(f.variable(pending))[0]
		f.Store(4, f.variable(pending).addr, f.Int(ir.I32, exhausted))
		for i, j := range jumps {
			f.When(f.OpInt(ir.Eq, state, int64(i+1)), func() { f.jump(j) })
		}
	})
}
