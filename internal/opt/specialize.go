package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// Kernel is a kernel that is ready for a back end, with what the host needs to run it.
type Kernel struct {
	Func *ir.Func
	Facilities
}

// Facilities is what the host provides to the code of a kernel.
type Facilities struct {
	// Sites lists, by their numbers in the journal, the places where the kernel may panic or print.
	Sites []Site
	// Tables is the constant data, whose address is the argument ir.TablesArg.
	Tables []byte
	// ItemsPerThread is how many items on axis 2 each of a group's threads runs.
	ItemsPerThread int
	Folding        Folding
}

// Site is a panic or a Printf in the source.
type Site struct {
	Message ir.Message
	File    string
	Line    int
}

// variant is an analysis with one outcome of its facts.
type variant struct {
	*Analysis
	true        []bool
	zeroScratch bool // an AllLive is false
	Facilities
}

func (s *variant) holds(kind claimKind, v *ir.Value) bool {
	i, ok := s.facts[claim{kind, v}]
	return ok && (i < 0 || s.true[i])
}

// Specialize makes the code for launches in which those of the plan's Facts hold for which facts is true.
// If the target cannot run it, the error is an *ir.Error.
func (a *Analysis) Specialize(facts []bool) (*Kernel, error) {
	s, in := &variant{Analysis: a, true: facts, Facilities: Facilities{ItemsPerThread: 1}}, a.in
	f := in.after("specialize", expandQuits(hoist(s.applyFacts())))
	if a.abilities.wide() {
		f = in.after("jam", jamLoops(f))
	}
	f = in.after("subgroups", s.convergeSubgroups(f))
	reported, err := s.reportToJournal(f)
	if err != nil {
		return nil, err
	}
	in.after("journal", reported)
	if a.abilities.Threads {
		if s.holds(largeRange, nil) {
			reported = in.after("coarsen", s.coarsen(f, reported))
		}
		reported = in.after("threads", s.mapToThreads(reported))
	}
	f = in.after("expand", s.expand(reported))
	if a.abilities.wide() {
		f = in.after("vectors", joinAccesses(f, s.holds(unaliased, nil)))
	}
	f = ir.Rewrite(hoist(s.settleAsync(f)), nil)
	if a.abilities.StrictBarriers {
		f = s.meetStrictly(f)
		f.AwaitsGroups = a.awaitsGroups()
	}
	f.ArgSize, f.WholeGroups = a.argSize+8*int64(len(a.Derived)), s.holds(wholeGroups, nil)
	return &Kernel{Func: in.after("final", f), Facilities: s.Facilities}, nil
}

// applyFacts drops the checks that cannot fail, narrows integers, and gives shared memory and tables their places.
func (s *variant) applyFacts() *ir.Func {
	r := ir.Rewriting(s.f)
	tables := map[*ir.Table]int64{}
	r.Narrowed = func(v *ir.Value) bool { return s.holds(fits32, v) }
	r.Replace = func(v *ir.Value) bool {
		var x *ir.Value
		switch {
		case v.Op.IsCompare() && (s.holds(alwaysTrue, v) || s.holds(alwaysFalse, v)):
			x = r.Bool(s.holds(alwaysTrue, v))
		case v.Op.IsCompare() && v.Args[0].Type == ir.I64:
			x = r.Op(v.Op, s.compared(r, v.Args[0]), s.compared(r, v.Args[1]))
		case v.Op == ir.Symbol:
			x = r.Const(ir.Ptr, v.Imm+1)
		case v.Op == ir.Global:
			x = r.Field(alignedArg(r, ir.TablesArg), s.placeTable(tables, v.Aux.(*ir.Table)))
		case v.Op == ir.Shared:
			x = r.Index(r.Pure(ir.SharedBase, ir.Ptr, 0, 0), s.bytes(r.Builder, s.shared[v]), 1)
		case v.Op == ir.Load && s.readOnly(v.Args[0]):
			x = r.Load(v.Type, int64(v.Imm), ir.ReadOnly, r.Map(v.Args[0]))
		case v.Op == ir.Arg:
			x = s.argument(r, v)
		case v.Type.IsInt() && v.Op.IsPure():
			x = s.integer(r, v)
		}
		if x != nil {
			r.Set(v, x)
		}
		return x != nil
	}
	r.Region(s.f.Body)
	return r.Finish()
}

// compared gives the copy of an operand of a comparison, which the builder does in 32 bits if both fit.
func (s *variant) compared(r *ir.Rewriter, v *ir.Value) *ir.Value {
	x := r.Map(v)
	if x.Zero>>31 == 1<<33-1 {
		return r.Resize(ir.I64, r.Resize(ir.I32, x))
	}
	return x
}

func alignedArg(r *ir.Rewriter, offset int64) *ir.Value {
	p := r.Arg(ir.Ptr, offset)
	p.Zero |= ir.VectorSize - 1
	return p
}

func (s *variant) placeTable(placed map[*ir.Table]int64, t *ir.Table) int64 {
	offset, ok := placed[t]
	if !ok {
		offset = int64(len(s.Tables))
		placed[t] = offset
		s.Tables = append(append(s.Tables, t.Data...), make([]byte, ir.VectorSize-len(t.Data)%ir.VectorSize)...)
	}
	return offset
}

func (s *variant) derived(b *ir.Builder, i int) *ir.Value { return b.Arg(ir.I32, s.argSize+8*int64(i)) }

// bytes gives an offset in, or the size of, shared memory.
func (s *variant) bytes(b *ir.Builder, p place) *ir.Value {
	if p.derived < 0 {
		return b.Int(ir.I32, p.fixed)
	}
	n := s.derived(b, p.derived)
	n.Zero |= ir.VectorSize - 1
	return n
}

func (s *variant) readOnly(p *ir.Value) bool {
	for _, object := range s.origins.Of(p) {
		switch {
		case object.Op == ir.Const, object.Op == ir.Global, object.Op == ir.ArgBlock, object.Op == ir.Arg && len(s.Writes) == 0:
		case object.Op != ir.Arg, !s.holds(unaliased, nil), s.Writes[0] == AnyArray, slices.Contains(s.Writes, int64(object.Imm)):
			return false
		}
	}
	return true
}

func (s *variant) argument(r *ir.Rewriter, v *ir.Value) *ir.Value {
	if v.Type == ir.Ptr && s.holds(aligned, v) {
		return alignedArg(r, int64(v.Imm))
	}
	t := v.Type
	if s.holds(fits32, v) {
		t = ir.I32
	}
	x := r.Arg(t, int64(v.Imm))
	if t != v.Type && v.NonNegative() {
		x.Zero |= 1 << 31
	} else if t == v.Type {
		x.Zero |= v.Zero
	}
	switch {
	case s.holds(multipleOf16, v):
		x.Zero |= 15
	case s.holds(multipleOf8, v):
		x.Zero |= 7
	case s.holds(multipleOf4, v):
		x.Zero |= 3
	}
	return r.Resize(v.Type, x)
}

// integer gives the copy of a pure integer instruction, or nil if nothing is known about it.
func (s *variant) integer(r *ir.Rewriter, v *ir.Value) *ir.Value {
	op, t, flags, args := v.Op, v.Type, v.Flags, r.MapAll(v.Args)
	narrow := s.holds(fits32, v) || s.holds(byArgument, v)
	if !narrow && !s.holds(unsigned, v) {
		return nil
	}
	if (op == ir.Div || op == ir.Rem) && s.holds(unsigned, v) {
		op++
	}
	if narrow {
		t = ir.I32
		for i, a := range args {
			if a.Type == ir.I64 {
				args[i] = r.Resize(ir.I32, a)
			}
		}
		if ir.Add <= op && op <= ir.Mul {
			flags |= ir.Small
		}
	}
	if !s.holds(byArgument, v) {
		return r.Resize(v.Type, r.Pure(op, t, flags, v.Imm, args...))
	}
	i := s.divisors[v]
	x := r.Op(ir.ShrU, r.Op(ir.MulHiU, r.OpInt(ir.Mul, args[0], 2), s.derived(r.Builder, i[0])), s.derived(r.Builder, i[1]))
	if op == ir.RemU {
		x = r.Flagged(ir.Sub, ir.Small, args[0], r.Flagged(ir.Mul, ir.Small, x, args[1]))
	}
	return r.Resize(v.Type, x)
}
