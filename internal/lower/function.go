package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/source"
)

// function is the state of lowering one function.
type function struct {
	*ir.Builder
	l    *Lowerer
	name string
	src  *source.Func
	sub  *substitution
	uses usages

	vars  map[*types.Var]operand
	early map[ast.Expr]value // calls that have been evaluated ahead of their expression

	// A closure reads the variables of outer, as it comes across them, from the record at env.
	outer    *function
	env      *ir.Value
	captures []capture
	envSize  int64

	results []*types.Var
	targets []target
	// escape, in the body of a range over a function, jumps to a target outside that body.
	escape func(jump)

	loops    int
	repeated [][2]token.Pos // the stretches of source that a goto repeats
	lastPos  token.Pos
	stmt     ast.Node // being lowered
}

type capture struct {
	v      *types.Var
	offset int64
	byAddr bool
	stable bool
}

func (l *Lowerer) newFunction(name string, src *source.Func, sub *substitution) *function {
	f := &function{
		Builder: ir.NewBuilder(name, [3]int{}), l: l, name: name, src: src, sub: sub,
		vars: map[*types.Var]operand{}, early: map[ast.Expr]value{},
	}
	if src != nil {
		f.uses = l.usagesIn(src)
	}
	f.env = f.Param(ir.Ptr)
	return f
}

func (f *function) info() *types.Info { return f.l.prog.Info }

func (f *function) varType(v *types.Var) types.Type { return f.sub.apply(v.Type()) }

// parameters adds the IR parameters for a list of Go ones. They must be added even if a type is
// refused, which is left to the first use.
func (f *function) parameters(list *types.Tuple) []value {
	values := make([]value, list.Len())
	for i := range values {
		for _, t := range f.l.types.of(f.varType(list.At(i))).scalars() {
			values[i] = append(values[i], f.Param(t))
		}
	}
	return values
}

// literalBody lowers a whole function.
func (f *function) literalBody(lit *ast.FuncLit) {
	sig := f.info().TypeOf(lit).(*types.Signature)
	f.at(lit.Pos())
	args := f.parameters(sig.Params())
	f.guarded(func() {
		for i, arg := range args {
			f.declare(sig.Params().At(i), arg)
		}
		for v := range sig.Results().Variables() {
			f.results = append(f.results, v)
			f.declareZero(v, true)
		}
		f.Block(nil, func(label *ir.Value) {
			f.within(target{jump: jump{kind: token.RETURN}, label: label}, func() { f.statements(lit.Body.List) })
		})
		var results value
		for _, v := range f.results {
			x := f.vars[v]
			x.stable = f.uses[v]&(addressed|captured) == 0
			results = append(results, f.load(x)...)
		}
		f.Return(results...)
	})
}

// declare brings a variable into being. One that never changes needs no memory.
func (f *function) declare(v *types.Var, val value) {
	t := f.varType(v)
	if known, ok := f.vars[v]; ok && known.val == nil && f.uses[v]&predeclared != 0 {
		f.store(t, known.addr, val)
	} else if f.uses[v]&(assigned|addressed) == 0 {
		f.vars[v] = f.held(t, val)
	} else {
		f.at(v.Pos())
		f.vars[v] = operand{typ: t, addr: f.fresh(t, val)}
	}
}

func (f *function) declareZero(v *types.Var, changes bool) {
	t := f.varType(v)
	if !changes && !f.shape(t).large {
		f.declare(v, f.zero(t))
		return
	}
	f.vars[v] = operand{typ: t, addr: f.local(t)}
	f.clearMemory(t, f.vars[v].addr)
}

// temporary declares a variable that the program does not name, and that closures can reach.
func (f *function) temporary(t types.Type) *types.Var {
	v := types.NewVar(token.NoPos, nil, "", t)
	f.declareZero(v, true)
	return v
}

func (f *function) variable(v *types.Var) operand {
	if x, ok := f.vars[v]; ok {
		return x
	}
	if v.Pkg() != nil && v.Parent() == v.Pkg().Scope() {
		return f.global(v)
	}
	c, t := f.capture(v), f.varType(v)
	p := f.Field(f.env, c.offset)
	if c.byAddr {
		return operand{typ: t, addr: f.Load(ir.Ptr, 8, 0, p), stable: c.stable}
	}
	return operand{typ: t, val: f.load(operand{typ: t, addr: p})}
}

func (f *function) capture(v *types.Var) capture {
	for _, c := range f.captures {
		if c.v == v {
			return c
		}
	}
	owner := f
	for owner != nil && owner.vars[v].typ == nil {
		owner = owner.outer
	}
	if owner == nil {
		f.refuse("cannot use %s, a variable of the host; pass it as an argument", v.Name())
	}
	x := owner.vars[v]
	c := capture{v: v, offset: f.envSize, byAddr: x.addr != nil, stable: x.stable}
	if f.envSize += 8; !c.byAddr {
		f.envSize = ceil.To(c.offset+f.shape(x.typ).size, 8)
	}
	f.captures = append(f.captures, c)
	return c
}

// closure makes a function value of the code that body adds to a new function.
func (f *function) closure(name string, sig types.Type, body func(inner *function)) value {
	inner := f.l.newFunction(name, f.src, f.sub)
	inner.outer = f
	body(inner)
	code := inner.Finish()
	v := f.funcValue(f.l.newSymbol(sig, func() *ir.Func { return code }))
	if len(inner.captures) > 0 {
		v[1] = f.Emit(ir.Local, ir.Ptr, uint64(inner.envSize))
	}
	for _, c := range inner.captures {
		if x, p := f.variable(c.v), f.Field(v[1], c.offset); c.byAddr {
			f.Store(8, p, x.addr)
		} else {
			f.store(x.typ, p, x.val)
		}
	}
	return v
}

func (f *function) funcLit(lit *ast.FuncLit) value {
	return f.closure(f.src.LiteralName(lit), f.typeOf(lit), func(inner *function) { inner.literalBody(lit) })
}

func (f *function) symbol(s *symbol) *ir.Value { return f.Pure(ir.Symbol, ir.Ptr, 0, s.number) }

func (f *function) funcValue(s *symbol) value { return value{f.symbol(s), f.null()} }

// thunk makes a function that has no source of its own: body gets its arguments and gives its results.
func (f *function) thunk(name string, params *types.Tuple, body func(g *function, args []value) value) *ir.Func {
	g := f.l.newFunction(name, f.src, nil)
	args := g.parameters(params)
	g.guarded(func() { g.Return(body(g, args)...) })
	return g.Finish()
}
