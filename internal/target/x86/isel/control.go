package isel

import (
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
	"github.com/gander-gpu/gander/internal/target/x86/regalloc"
)

// flow is what may become of the lanes that enter a construct.
type flow struct {
	leaks bool // some may leave for an outer construct
	thins bool // some may leave while others stay
}

func (g *gen) analyzeFlow(f *ir.Func) {
	g.flow = make([]flow, f.Values)
	parents := f.Parents()
	for v := range f.Body.All() {
		for _, a := range v.Args {
			g.used[a.ID] = g.used[a.ID] || g.live[v.ID]
		}
		if v.Op != ir.Break {
			continue
		}
		parted := false
		for p := parents[v.ID]; p != v.Target; p = parents[p.ID] {
			parted = parted || g.lanes.Divergent(p)
			g.flow[p.ID] = flow{leaks: true, thins: parted || g.flow[p.ID].thins}
		}
		g.flow[v.Target.ID].thins = parted || g.flow[v.Target.ID].thins
	}
}

// construct is a Block, If or Loop that is being selected.
//
// If it is divergent, lanes that leave it wait at its end, their results blended into its variables,
// while the others go on; control gets there when no lane is left inside. Otherwise a Break is a jump.
type construct struct {
	divergent bool
	depth     int
	end       *regalloc.Block
	results   []*value  // variables; nil for those that are dead
	seldom    bool      // few lanes are expected to reach the end
	stashed   []asm.Mem // where the results then wait instead
	arrived   asm.Reg   // the lanes that reach the end, if they may not be those that entered
	written   bool      // a Break has been selected
}

// loop is a Loop that is being selected.
type loop struct {
	before, head *regalloc.Block
	params       []*value
	mask         asm.Reg   // if it changes from round to round
	forms        []formKey // those that were derived in before
}

func (g *gen) variables(values []*ir.Value) []*value {
	variables := make([]*value, len(values))
	for i, v := range values {
		switch x := g.lanes.Of(v); {
		case !g.live[v.ID]:
		case x.Varying:
			variables[i] = g.variable(v.Type, varying, 0)
		case x.Stride != 0:
			variables[i] = g.variable(v.Type, stepping, x.Stride)
		default:
			variables[i] = g.variable(v.Type, uniform, 0)
		}
	}
	return variables
}

func isLoop(v *ir.Value) bool { return v.Op == ir.Loop }

// construct selects v, which the rest of its region follows.
func (g *gen) construct(v *ir.Value, rest ir.Region) {
	if v.IsGuard() && len(v.Results) == 0 {
		g.guard(v)
		return
	}
	c := g.open(v)
	mask, idle := g.mask, g.idle
	if c.divergent {
		g.idle = c.end
	}
	epilogue := g.epilogue
	if c.seldom && g.endsItem(rest) {
		g.epilogue = func() { g.finishEarly(v, c, rest) }
	}
	switch {
	case v.Op == ir.Block:
		g.region(v.Body)
	case v.Op == ir.Loop:
		g.loop(v)
	case g.lanes.Of(v.Args[0]).Uniform():
		otherwise := new(regalloc.Block)
		g.branch(g.flags(g.value(v.Args[0])).Not(), otherwise)
		g.region(v.Body)
		g.start(otherwise)
		g.mask = mask
		g.region(v.Else)
	default:
		g.bothArms(v, c)
	}
	g.start(c.end)
	delete(g.constructs, v)
	g.mask, g.idle, g.epilogue = mask, idle, epilogue
	if c.arrived != 0 {
		g.mask = g.fromBits(c.arrived)
	}
	if c.arrived != 0 && c.divergent {
		g.cold = g.cold || c.seldom && !rest.Contains(isLoop)
		g.skipIfNone(c.arrived, idle)
	}
	g.defineResults(v, c)
}

func (g *gen) defineResults(v *ir.Value, c *construct) {
	for i, x := range c.results {
		if x != nil && c.seldom && x.scalar == 0 {
			x = g.loadWhole(x.typ, x.size(), c.stashed[i])
		}
		if x != nil {
			g.define(v.Results[i], x)
		}
	}
}

// endsItem reports whether some code waits for no other lane, and leaves only for the gang's end.
func (g *gen) endsItem(code ir.Region) bool {
	return !code.Contains(func(v *ir.Value) bool {
		c := g.constructs[v.Target] // nil unless it is around the code
		return v.Op.IsSync() || c != nil && (v.Target != g.gangEnd || !c.divergent)
	})
}

// finishEarly runs the lanes that have left v through the rest of their code now, rather than when the others
// have left it too. So a panic is in the journal by the time that its group passes a barrier.
func (g *gen) finishEarly(v *ir.Value, c *construct, rest ir.Region) {
	if !c.written && c.depth == len(g.loops) {
		return
	}
	mask, idle := g.mask, g.idle
	g.test(c.arrived, c.arrived)
	g.either(asm.Equal, func() *value { return nil }, func() *value {
		end := new(regalloc.Block)
		g.mask, g.idle = g.fromBits(g.clone(c.arrived)), end
		g.emit(asm.Inst{Op: asm.MOVI, Size: 4, Dst: c.arrived})
		g.defineResults(v, c)
		g.region(rest)
		g.start(end)
		return nil
	}, true)
	g.mask, g.idle = mask, idle
}

func (g *gen) open(v *ir.Value) *construct {
	c := &construct{divergent: g.lanes.Divergent(v), depth: len(g.loops), end: new(regalloc.Block), results: g.variables(v.Results)}
	g.constructs[v] = c
	flow := g.flow[v.ID]
	if !c.divergent {
		if flow.thins {
			c.arrived = g.NewReg(asm.General)
		}
		return c
	}
	if flow.leaks {
		c.arrived = g.integer(4, 0)
	}
	// A block that is not left by its end is one such as that around all checks: registers are wasted on it.
	c.seldom = v.Op == ir.Block && flow.leaks && v.Body.Last().Target != v
	for _, x := range c.results {
		if c.seldom {
			c.stashed = append(c.stashed, g.reserve(bufferBytes))
		}
		if x != nil && (!c.seldom || x.scalar != 0) {
			for _, r := range x.registers() {
				g.emit(asm.Inst{Op: asm.Undefined, Dst: r})
			}
		}
	}
	return c
}

func (g *gen) skipIfNone(lanes asm.Reg, to *regalloc.Block) {
	g.test(lanes, lanes)
	g.branch(asm.Equal, to)
}

// bothArms selects an If whose lanes may disagree.
func (g *gen) bothArms(v *ir.Value, c *construct) {
	cond := g.value(v.Args[0])
	lanes := [2]asm.Reg{g.active(cond), g.without(g.exec(), g.scalar(cond))}
	var arms []int
	for i, body := range [2]ir.Region{v.Body, v.Else} {
		if len(body) == 1 && body[0].Target == v {
			g.mask = g.fromBits(lanes[i])
			g.deliver(body[0])
		} else {
			arms = append(arms, i)
		}
	}
	if len(arms) == 0 {
		g.jump(c.end)
	}
	for k, i := range arms {
		if k > 0 {
			g.start(g.idle)
		}
		if g.idle = c.end; k < len(arms)-1 {
			g.idle = new(regalloc.Block)
		}
		g.skipIfNone(lanes[i], g.idle)
		g.mask = g.fromBits(lanes[i])
		g.region([2]ir.Region{v.Body, v.Else}[i])
	}
}

// smallGuard is the size up to which the body of a guard is taken for a way out that is seldom used.
const smallGuard = 12

// guard selects an If whose body never comes back. Where no lane takes it, it costs one branch.
func (g *gen) guard(v *ir.Value) {
	cond, mask, idle := g.value(v.Args[0]), g.mask, g.idle
	body, next := new(regalloc.Block), new(regalloc.Block)
	cold := v.Body.Size() <= smallGuard && !v.Body.Contains(isLoop)
	if g.lanes.Of(v.Args[0]).Uniform() {
		g.fork(g.flags(cond), body, next)
		g.aside(cold, func() {
			g.start(body)
			g.region(v.Body)
		})
		g.start(next)
		g.mask = mask
		return
	}
	bits, exec := g.scalar(cond), g.exec()
	stay := g.without(exec, bits)
	if c := g.constructs[v.Body[0].Target]; v.Body[0].Op == ir.Break && len(c.results) == 0 && c.arrived == 0 {
		g.skipIfNone(stay, idle)
	} else {
		g.test(bits, exec)
		g.fork(asm.NotEqual, body, next)
		g.aside(cold, func() {
			g.start(body)
			after := new(regalloc.Block)
			g.mask, g.idle = g.fromBits(g.alu(asm.XOR, 4, exec, stay)), after
			g.region(v.Body)
			g.start(after)
			g.test(stay, stay)
			g.fork(asm.Equal, idle, next)
		})
		g.start(next)
	}
	g.mask, g.idle = g.fromBits(stay), idle
}

// deliver hands the active lanes and their results to the target of a Break.
func (g *gen) deliver(v *ir.Value) {
	c := g.constructs[v.Target]
	first := !c.written && c.depth == len(g.loops)
	c.written = true
	for i, result := range c.results {
		if result == nil {
			continue
		}
		switch x := g.value(v.Args[i]); {
		case c.seldom && result.scalar == 0:
			g.storeMasked(c.stashed[i], x.size(), x)
		case !c.divergent || first:
			g.assign(result, x)
		default:
			g.assign(result, g.choose(g.mask, x, g.current(result)))
		}
	}
	switch {
	case c.arrived == 0:
	case c.divergent:
		g.emit(asm.Inst{Op: asm.OR, Size: 4, Dst: c.arrived, Tied: c.arrived, B: g.exec()})
	default:
		g.move(c.arrived, g.exec())
	}
}

func (g *gen) leave(v *ir.Value) {
	g.deliver(v)
	if c := g.constructs[v.Target]; c.divergent {
		g.jump(g.idle)
	} else {
		g.jump(c.end)
	}
}

func (g *gen) loop(v *ir.Value) {
	l := &loop{head: new(regalloc.Block), params: g.variables(v.Params)}
	for i, p := range l.params {
		if p != nil {
			g.assign(p, g.value(v.Args[i]))
		}
	}
	if g.flow[v.ID].thins {
		l.mask = g.clone(g.exec())
	}
	l.before = g.block
	g.jump(l.head)
	g.loops, g.depth = append(g.loops, l), g.depth+1
	g.start(l.head)
	if l.mask != 0 {
		g.mask = g.fromBits(l.mask)
	}
	for i, p := range l.params {
		if p != nil {
			g.define(v.Params[i], p)
		}
	}
	g.region(v.Body)
	g.loops, g.depth = g.loops[:len(g.loops)-1], g.depth-1
	for _, key := range l.forms {
		delete(g.forms, key)
	}
}

// repeat selects a Continue. Lanes that have left no longer care for the parameters, so none is blended.
func (g *gen) repeat(v *ir.Value) {
	l := g.loops[len(g.loops)-1]
	var to, from []asm.Reg
	for i, p := range l.params {
		if p != nil {
			to, from = append(to, p.registers()...), append(from, g.like(p, g.value(v.Args[i]))...)
		}
	}
	if l.mask != 0 {
		to, from = append(to, l.mask), append(from, g.exec())
	}
	// One parameter may take another's value, so all are read before any is written.
	for i, r := range from {
		from[i] = g.clone(r)
	}
	for i, r := range from {
		g.move(to[i], r)
	}
	g.jump(l.head)
}
