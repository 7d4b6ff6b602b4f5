package ir

import "slices"

// Builder makes a function. Each instruction is simplified as it is added, and a pure one is shared
// with an equal one in scope, so a method may return an older or simpler value than was asked for.
// What is added after a terminator is dropped.
type Builder struct {
	Pos *Pos // given to new instructions
	// Hoist places each pure instruction outside the loops in which it does not vary.
	Hoist bool

	fn     *Func
	open   []frame
	known  map[key]*Value
	consts map[constKey]*Value
	slab   []Value
}

// frame is a region under construction.
type frame struct {
	owner *Value
	body  Region
	keys  []key // entries of known that end with the region
	dead  bool
}

type key struct {
	op    Op
	typ   Type
	flags Flags
	args  [3]int32
	imm   uint64
}

type constKey struct {
	typ  Type
	bits uint64
}

// NewBuilder starts a function, or with a group shape a kernel.
func NewBuilder(name string, group [3]int) *Builder {
	return &Builder{
		fn:     &Func{Name: name, Group: group, Values: 1},
		open:   []frame{{}},
		known:  map[key]*Value{},
		consts: map[constKey]*Value{},
	}
}

// Finish returns the function, whose body must have ended.
func (b *Builder) Finish() *Func {
	b.fn.Body = b.open[0].body
	return b.fn
}

// Size is the number of values made so far.
func (b *Builder) Size() int { return b.fn.Values }

// Dead reports whether the current place cannot be reached.
func (b *Builder) Dead() bool { return b.top().dead }

func (b *Builder) top() *frame { return &b.open[len(b.open)-1] }

// Depth is the number of constructs around the current place.
func (b *Builder) Depth() int { return int(b.depth()) }

func (b *Builder) depth() int32 { return int32(len(b.open) - 1) }

func (b *Builder) value(op Op, t Type, imm uint64, args []*Value) *Value {
	if len(b.slab) == 0 {
		b.slab = make([]Value, min(8+b.fn.Values/2, 256))
	}
	v := &b.slab[0]
	b.slab = b.slab[1:]
	*v = Value{Op: op, Type: t, ID: int32(b.fn.Values), depth: b.depth(), Imm: imm, Args: slices.Clone(args), Pos: b.Pos, Nest: &noNest}
	b.fn.Values++
	return v
}

func (b *Builder) add(v *Value) *Value {
	if f := &b.open[v.depth]; !b.Dead() {
		f.body = append(f.body, v)
		f.dead = v.Op.IsTerminator()
	}
	return v
}

// Param adds a parameter to the function.
func (b *Builder) Param(t Type) *Value {
	v := b.value(Param, t, uint64(len(b.fn.Params)), nil)
	b.fn.Params = append(b.fn.Params, v)
	return v
}

// Const gives the constant with the given bits.
func (b *Builder) Const(t Type, bits uint64) *Value {
	k := constKey{t, bits & t.Mask()}
	v := b.consts[k]
	if v == nil {
		v = b.value(Const, t, k.bits, nil)
		v.depth, v.Pos, v.Zero = 0, nil, ^k.bits
		b.consts[k] = v
	}
	return v
}

// Int gives an integer constant.
func (b *Builder) Int(t Type, n int64) *Value { return b.Const(t, uint64(n)) }

// Float gives a float constant.
func (b *Builder) Float(t Type, x float64) *Value { return b.Const(t, rounded(t, x)) }

// Bool gives a boolean constant.
func (b *Builder) Bool(p bool) *Value {
	if p {
		return b.Const(Bool, 1)
	}
	return b.Const(Bool, 0)
}

// Op adds a pure operation whose type follows from its operands.
func (b *Builder) Op(op Op, args ...*Value) *Value { return b.Flagged(op, 0, args...) }

// Flagged is Op with flags.
func (b *Builder) Flagged(op Op, flags Flags, args ...*Value) *Value {
	t := args[len(args)-1].Type
	if op.IsCompare() {
		t = Bool
	}
	return b.Pure(op, t, flags, 0, args...)
}

// OpInt adds a binary operation whose second operand is the constant n.
func (b *Builder) OpInt(op Op, x *Value, n int64) *Value { return b.Op(op, x, b.Int(x.Type, n)) }

// Convert adds a pure operation of one operand that gives a t.
func (b *Builder) Convert(op Op, t Type, x *Value) *Value { return b.Pure(op, t, 0, 0, x) }

// Resize converts a signed integer to the type t.
func (b *Builder) Resize(t Type, x *Value) *Value {
	switch {
	case x.Type == t:
		return x
	case t == I32:
		return b.Convert(Narrow, t, x)
	}
	return b.Convert(Extend, t, x)
}

// Field adds a constant number of bytes to a pointer.
func (b *Builder) Field(p *Value, offset int64) *Value {
	return b.Pure(Field, Ptr, 0, uint64(offset), p)
}

// Index adds i times scale bytes to a pointer.
func (b *Builder) Index(p, i *Value, scale int64) *Value {
	return b.Pure(Index, Ptr, 0, uint64(scale), p, i)
}

// Arg reads the launch's arguments.
func (b *Builder) Arg(t Type, offset int64) *Value { return b.Pure(Arg, t, 0, uint64(offset)) }

// Global gives the address of a table.
func (b *Builder) Global(t *Table) *Value {
	v := b.Pure(Global, Ptr, 0, t.Number)
	v.Aux = t
	return v
}

// Pure adds any pure operation.
func (b *Builder) Pure(op Op, t Type, flags Flags, imm uint64, args ...*Value) *Value {
	var operands [3]*Value
	n := copy(operands[:], args)
	x, y := operands[0], operands[1]
	if op.commutes() && (x.Op == Const || y.Op != Const && x.ID > y.ID) {
		operands[0], operands[1] = y, x
	}
	v := Value{Op: op, Type: t, Flags: flags, Imm: imm, Args: operands[:n]}
	if op.IsArithmetic() {
		if simpler := b.simplify(&v); simpler != nil {
			return simpler
		}
	}
	zero := b.knownZero(&v)
	if zero == ^uint64(0) {
		return b.Const(t, 0)
	}
	return b.shared(&v, zero)
}

func keyOf(op Op, t Type, flags Flags, imm uint64, args []*Value) key {
	k := key{op: op, typ: t, flags: flags, imm: imm}
	for i, a := range args {
		k.args[i] = a.ID
	}
	return k
}

// shared returns the instruction in scope that equals like, adding one if there is none.
func (b *Builder) shared(like *Value, zero uint64) *Value {
	k := keyOf(like.Op, like.Type, like.Flags, like.Imm, like.Args)
	if v := b.known[k]; v != nil {
		if v.Type == Bool {
			return b.Decided(v)
		}
		return v
	}
	v := b.value(like.Op, like.Type, like.Imm, like.Args)
	v.Flags, v.Zero = like.Flags, zero
	if b.Dead() {
		return v
	}
	if v.Op.IsPure() {
		v.depth = b.place(v)
	}
	b.remember(v.depth, k, v)
	return b.add(v)
}

// place picks the depth for a pure instruction. Those with no operands go to the top, where all can
// share them.
func (b *Builder) place(v *Value) int32 {
	var needed int32
	for _, a := range v.Args {
		needed = max(needed, a.depth)
	}
	if len(v.Args) == 0 {
		return 0
	}
	for d := needed + 1; b.Hoist && d <= b.depth(); d++ {
		if b.open[d].owner.Op == Loop {
			return d - 1
		}
	}
	return b.depth()
}

func (b *Builder) remember(depth int32, k key, v *Value) {
	if b.known[k] == nil {
		b.known[k] = v
		b.open[depth].keys = append(b.open[depth].keys, k)
	}
}

// Emit adds an instruction that is not pure and not a construct.
func (b *Builder) Emit(op Op, t Type, imm uint64, args ...*Value) *Value {
	v := b.value(op, t, imm, args)
	switch {
	case op == Local:
		v.Zero = 7
	case op == Shared:
		v.Zero = 15
	case t == I32 && op.Reads():
		v.Zero = ^uint64(0) << (8 * imm)
	}
	return b.add(v)
}

// EmitResults adds an instruction that has several results.
func (b *Builder) EmitResults(op Op, types []Type, imm uint64, args ...*Value) *Value {
	v := b.Emit(op, Void, imm, args...)
	v.Nest = &Nest{}
	for _, t := range types {
		b.result(v, t)
	}
	return v
}

func (b *Builder) result(owner *Value, t Type) *Value {
	r := b.value(Result, t, uint64(len(owner.Results)), nil)
	r.Target = owner
	owner.Results = append(owner.Results, r)
	return r
}

// Load reads size bytes as a t. What is constant for the launch becomes a pure value.
func (b *Builder) Load(t Type, size int64, flags Flags, p *Value) *Value {
	switch base, offset := p.Address(); {
	case base.Op == ArgBlock && size >= 4:
		return b.Arg(t, offset)
	case base.Op == ArgBlock:
		x := b.OpInt(And, b.OpInt(ShrU, b.Arg(I32, offset&^3), offset&3*8), 1<<(8*size)-1)
		if t == Bool {
			return b.OpInt(Ne, x, 0)
		}
		return x
	case base.Op == Global:
		if data := base.Aux.(*Table).Data; offset >= 0 && offset+size <= int64(len(data)) {
			var bits uint64
			for i, c := range data[offset : offset+size] {
				bits |= uint64(c) << (8 * i)
			}
			return b.Const(t, bits)
		}
	}
	if flags&ReadOnly == 0 {
		return b.Emit(Load, t, uint64(size), p)
	}
	return b.shared(&Value{Op: Load, Type: t, Flags: flags, Imm: uint64(size), Args: []*Value{p}}, ^uint64(0)<<(8*size))
}

// Store writes the low size bytes of x.
func (b *Builder) Store(size int64, p, x *Value) { b.Emit(Store, Void, uint64(size), p, x) }

// Check panics with the message unless ok holds.
func (b *Builder) Check(ok *Value, m *Message, operands ...*Value) {
	switch ok = b.Decided(ok); {
	case ok.Is(0):
		b.Emit(Panic, Void, 0, operands...).Aux = m
	case !ok.Is(1):
		b.Emit(Check, Void, 0, append([]*Value{ok}, operands...)...).Aux = m
		b.assume(ok, true)
	}
}

// Call adds a call of the function that callee makes of symbol.
func (b *Builder) Call(callee *Callee, symbol *Value, results []Type, args ...*Value) []*Value {
	v := b.EmitResults(Call, results, 0, append([]*Value{symbol}, args...)...)
	v.Aux = callee
	return v.Results
}

// Refuse marks the current place as one that no device can run.
func (b *Builder) Refuse(reason Refusal) { b.Emit(Refuse, Void, 0).Aux = reason }

// Return ends the function.
func (b *Builder) Return(results ...*Value) {
	b.fn.Results = nil
	for _, r := range results {
		b.fn.Results = append(b.fn.Results, r.Type)
	}
	b.Emit(Return, Void, 0, results...)
}

// Exit ends the item.
func (b *Builder) Exit() { b.Emit(Exit, Void, 0) }

func truthOf(cond *Value) key { return key{args: [3]int32{cond.ID}} }

// Decided gives a constant for a value that the path to the current place has settled.
func (b *Builder) Decided(v *Value) *Value {
	if v.Op != Const {
		if truth := b.known[truthOf(v)]; truth != nil {
			return truth
		}
	}
	return v
}

// assume records the value of a condition for the rest of the current region.
func (b *Builder) assume(cond *Value, truth bool) {
	for c, truth := range Implied(cond, truth) {
		b.remember(b.depth(), truthOf(c), b.Bool(truth))
		if (c.Op == Eq || c.Op == Ne) && truth == (c.Op == Eq) && c.Args[1].Op == Const {
			b.remember(b.depth(), truthOf(c.Args[0]), c.Args[1])
		}
		if op, x, y := c.Negated(); op != Invalid {
			k := keyOf(op, Bool, 0, 0, []*Value{x, y})
			if opposite := b.known[k]; opposite != nil && opposite.Op != Const {
				k = truthOf(opposite)
			}
			b.remember(b.depth(), k, b.Bool(!truth))
		}
	}
}

// Group is the shape of the groups of the kernel being built.
func (b *Builder) Group() [3]int { return b.fn.Group }
