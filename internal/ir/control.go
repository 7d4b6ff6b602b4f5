package ir

import "slices"

// Var is a variable of the code being built. A construct that is told to carry it turns its
// assignments into parameters and results.
type Var struct {
	Type  Type
	Value *Value // nil stands for zero
	zero  uint64 // bits known to be zero in it as a loop's parameter
}

// NewVar makes a variable that holds x.
func NewVar(x *Value) *Var { return &Var{Type: x.Type, Value: x} }

// Get gives the variable's current value.
func (b *Builder) Get(v *Var) *Value {
	if v.Value == nil {
		return b.Const(v.Type, 0)
	}
	return v.Value
}

// Values gives the current values of variables.
func (b *Builder) Values(vars []*Var) []*Value {
	values := make([]*Value, len(vars))
	for i, v := range vars {
		values[i] = b.Get(v)
	}
	return values
}

// Arm adds the instructions of a region. It may leave early by a Break to label.
type Arm func(label *Value)

// Break leaves a construct that is being built.
func (b *Builder) Break(label *Value) {
	if !b.Dead() {
		v := b.Emit(Break, Void, 0, b.Values(label.carried)...)
		v.Target = label
		label.Breaks = append(label.Breaks, v)
	}
}

// BreakIf leaves a construct if cond holds.
func (b *Builder) BreakIf(cond, label *Value) {
	b.When(cond, func() { b.Break(label) })
}

// When runs body if cond holds.
func (b *Builder) When(cond *Value, body func()) {
	b.If(cond, nil, func(*Value) { body() }, nil)
}

func (b *Builder) construct(op Op, carried []*Var, args ...*Value) *Value {
	v := b.value(op, Void, 0, args)
	v.Nest = &Nest{carried: carried}
	return v
}

// region builds one region of owner, which is left if its end is reached. The caller must forget
// the frame or splice it.
func (b *Builder) region(owner *Value, build func()) frame {
	b.open = append(b.open, frame{owner: owner})
	build()
	b.Break(owner)
	f := *b.top()
	b.open = b.open[:len(b.open)-1]
	return f
}

func (b *Builder) forget(f frame) Region {
	for _, k := range f.keys {
		delete(b.known, k)
	}
	return f.body
}

// splice moves instructions into the current region.
func (b *Builder) splice(body Region) {
	for _, v := range body {
		v.depth = b.depth()
		for _, r := range v.Results {
			r.depth = v.depth
		}
		b.add(v)
	}
}

// Block adds a construct whose only purpose is to be left.
func (b *Builder) Block(carried []*Var, body Arm) {
	if b.Dead() {
		return
	}
	v := b.construct(Block, carried)
	f := b.region(v, func() { body(v) })
	if end := f.body.Last(); len(v.Breaks) == 0 || len(v.Breaks) == 1 && v.Breaks[0] == end {
		b.top().keys = append(b.top().keys, f.keys...)
		b.unwrap(v, f.body)
		return
	}
	v.Body = b.forget(f)
	b.close(v)
}

// unwrap splices a region of v that leaves v, if at all, only by its end.
func (b *Builder) unwrap(v *Value, body Region) {
	end := body.Last()
	if end.Op != Break || end.Target != v {
		b.splice(body)
		return
	}
	b.splice(body[:len(body)-1])
	assign(v.carried, end.Args)
}

func assign(vars []*Var, values []*Value) {
	for i, v := range vars {
		v.Value = values[i]
	}
}

// If adds a choice between two arms, either of which may be nil.
func (b *Builder) If(cond *Value, carried []*Var, then, otherwise Arm) {
	if b.Dead() {
		return
	}
	if then == nil {
		then = func(*Value) {}
	}
	if otherwise == nil {
		otherwise = func(*Value) {}
	}
	switch cond = b.Decided(cond); {
	case cond.Is(1):
		b.Block(carried, then)
		return
	case cond.Is(0):
		b.Block(carried, otherwise)
		return
	}
	v := b.construct(If, carried, cond)
	before := b.Values(carried)
	v.Body = b.forget(b.region(v, func() { b.assume(cond, true); then(v) }))
	assign(carried, before)
	if len(v.Breaks) == 0 {
		b.guard(cond, v.Body)
		b.Block(carried, otherwise)
		return
	}
	fromThen := len(v.Breaks)
	v.Else = b.forget(b.region(v, func() { b.assume(cond, false); otherwise(v) }))
	if len(v.Breaks) == 1 && fromThen == 1 && v.Breaks[0] == v.Body.Last() {
		b.guard(b.Op(Not, cond), v.Else)
		b.unwrap(v, v.Body)
		return
	}
	b.close(v)
}

// guard adds `if cond { body }` for a body that never comes back.
func (b *Builder) guard(cond *Value, body Region) {
	v := b.construct(If, nil, cond)
	v.Body = body
	v.Else = b.region(v, func() {}).body
	b.add(v)
	b.assume(cond, false)
}

// Loop adds a loop that repeats body until it leaves by a Break. The variables in looped keep their
// values from one round to the next; those in carried hold afterwards what they held at the Break.
func (b *Builder) Loop(looped, carried []*Var, body Arm) {
	if b.Dead() {
		return
	}
	v := b.construct(Loop, carried, b.Values(looped)...)
	v.Body = b.forget(b.region(v, func() {
		for i, x := range looped {
			p := b.value(Param, x.Type, uint64(i), nil)
			p.Target, p.Zero = v, x.zero
			v.Params = append(v.Params, p)
			x.Value = p
		}
		body(v)
		b.Emit(Continue, Void, 0, b.Values(looped)...).Target = v
	}))
	for _, p := range v.Params {
		p.Zero |= inductionZeros(p)
	}
	b.close(v)
}

// Count adds a loop over the integers from start up to but not including end.
func (b *Builder) Count(start, end, step *Value, carried []*Var, body func(i, label *Value)) {
	i := NewVar(start)
	b.Loop(append([]*Var{i}, carried...), carried, func(label *Value) {
		b.BreakIf(b.Op(Le, end, i.Value), label)
		body(i.Value, label)
		i.Value = b.Op(Add, i.Value, step)
	})
}

// close adds a finished construct, and sets the variables that it carries to its results.
func (b *Builder) close(v *Value) {
	carried := v.carried
	v.carried = nil
	if v.Op != Loop && b.speculate(v, carried) {
		return
	}
	b.add(v)
	if len(v.Breaks) == 0 {
		b.Emit(Unreachable, Void, 0)
		return
	}
	for i, x := range carried {
		r := b.result(v, x.Type)
		r.Zero = ^uint64(0)
		only := v.Breaks[0].Args[i]
		for s := range r.Sources() {
			r.Zero &= s.Zero
			if s != only {
				only = r
			}
		}
		if x.Value = r; only.depth <= b.depth() {
			x.Value = only
		}
	}
}

// speculationLimit is the most work that is worth doing needlessly to avoid a branch.
const speculationLimit = 12

// speculate replaces a small If or Block that has no effects by its instructions and selects.
func (b *Builder) speculate(v *Value, carried []*Var) bool {
	budget := speculationLimit
	if !speculable(v, v.Body, &budget) || v.Op == If && !speculable(v, v.Else, &budget) {
		return false
	}
	values := b.flatten(v.Body)
	if v.Op == If {
		values = b.choose(v.Args[0], values, b.flatten(v.Else))
	}
	assign(carried, values)
	return true
}

func speculable(owner *Value, body Region, budget *int) bool {
	for _, v := range body {
		switch {
		case v.Op == Break:
			return v.Target == owner
		case v.IsGuard():
			if !speculable(owner, v.Body, budget) {
				return false
			}
		case !v.Op.IsPure(), Div <= v.Op && v.Op <= RemU, v.Op == FDiv, v.Op == Sqrt:
			return false
		}
		if *budget--; *budget < 0 {
			return false
		}
	}
	return false
}

// flatten splices a speculable region and gives the values with which it leaves.
func (b *Builder) flatten(body Region) []*Value {
	i := slices.IndexFunc(body, func(v *Value) bool { return !v.Op.IsPure() })
	b.splice(body[:i])
	if v := body[i]; v.Op == If {
		return b.choose(v.Args[0], b.flatten(v.Body), b.flatten(body[i+1:]))
	}
	return body[i].Args
}

func (b *Builder) choose(cond *Value, x, y []*Value) []*Value {
	chosen := make([]*Value, len(x))
	for i := range x {
		chosen[i] = b.Op(Select, cond, x[i], y[i])
	}
	return chosen
}

// Mark is a place to which a Builder can go back.
type Mark int

// Mark notes the current place.
func (b *Builder) Mark() Mark { return Mark(len(b.open)) }

// Abandon drops the constructs that were begun since m and are still unfinished.
func (b *Builder) Abandon(m Mark) {
	dropped := map[*Value]bool{}
	for _, f := range b.open[m:] {
		for _, body := range []Region{b.forget(f), f.owner.Body} {
			for v := range body.All() {
				dropped[v] = true
			}
		}
	}
	b.open = b.open[:m]
	for _, f := range b.open[1:] {
		f.owner.Breaks = slices.DeleteFunc(f.owner.Breaks, func(v *Value) bool { return dropped[v] })
	}
}
