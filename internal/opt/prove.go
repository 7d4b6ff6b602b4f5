package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/interval"
	"github.com/gander-gpu/gander/internal/ir"
)

// prover finds the claims that are worth testing at a launch. Each set of outcomes has its own code,
// so it leaves out those that would change from launch to launch and gain little.
type prover struct {
	*Analysis
	*ranges
	wanted map[*ir.Value][2]bool // the comparisons that it pays to know false, and true
	index  map[interval.Ref]int
	blocks []*ir.Value // Shared instructions
}

func (p *prover) claim(kind claimKind, v *ir.Value, holds interval.Ref) {
	if _, fixed := p.Fixed(holds); fixed {
		if p.Is(holds, interval.True) {
			p.facts[claim{kind, v}] = -1
		}
		return
	}
	i, ok := p.index[holds]
	if !ok {
		i = len(p.Facts)
		p.Facts, p.index[holds] = append(p.Facts, holds), i
	}
	p.facts[claim{kind, v}] = i
}

func (p *prover) derive(r interval.Ref) int {
	if !slices.Contains(p.Derived, r) {
		p.Derived = append(p.Derived, r)
	}
	return slices.Index(p.Derived, r)
}

func (p *prover) findWanted() {
	want := func(cond *ir.Value, truth bool) {
		for c, truth := range ir.Implied(cond, truth) {
			w := p.wanted[c]
			w[0], w[1] = w[0] || !truth, w[1] || truth
			p.wanted[c] = w
		}
	}
	for v := range p.ranges.f.Body.All() {
		switch {
		case v.Op == ir.Check:
			want(v.Args[0], true)
		case v.Op == ir.LtU: // of a shift's count
			want(v, true)
		case v.Op == ir.Eq && v.Args[1].Is(-1): // of a divisor
			want(v, false)
		case v.IsGuard() && (v.Body.Last().Op == ir.Exit || v.Body.Last().Op == ir.Panic):
			want(v.Args[0], false)
		}
	}
}

func (p *prover) claims(v *ir.Value) {
	switch {
	case v.Op == ir.Shared:
		p.blocks = append(p.blocks, v)
	case v.Op.IsCompare():
		r := p.of(v)
		_, fixed := p.Fixed(r)
		if w := p.wanted[v]; w[0] || fixed {
			p.claim(alwaysFalse, v, p.Not(r))
		}
		if w := p.wanted[v]; w[1] || fixed {
			p.claim(alwaysTrue, v, r)
		}
	case v.Type.IsInt():
		p.integerClaims(v)
	}
}

func (p *prover) small(v *ir.Value) interval.Ref { return p.fits(p.of(v), ir.SmallLimit) }

func (p *prover) integerClaims(v *ir.Value) {
	_, arithmetic := intervalOps[v.Op]
	switch {
	case v.Type == ir.I32 && v.Op > ir.Mul && (v.Op < ir.Div || v.Op > ir.RemU):
		return
	case !arithmetic && v.Op != ir.Select && v.Op != ir.Param && v.Op != ir.Result && (v.Op < ir.Arg || v.Op > ir.LocalIndex):
		return
	case v.Op == ir.Arg && v.Type == ir.I32:
		return
	}
	conditions := []interval.Ref{p.small(v)}
	for _, arg := range v.Args {
		if arg.Type != ir.Bool {
			conditions = append(conditions, p.small(arg))
		}
	}
	if v.Op == ir.ShrU || v.Op == ir.DivU || v.Op == ir.RemU {
		conditions = append(conditions, p.atLeast(p.of(v.Args[0]), 0), p.atLeast(p.of(v.Args[1]), 0))
	}
	switch v.Op {
	case ir.Mul:
		if v.Type == ir.I32 { // a product of small numbers may wrap to a small one
			conditions = append(conditions, p.fits(p.Op(interval.Mul, p.of(v.Args[0]), p.of(v.Args[1])), ir.SmallLimit))
		}
	case ir.Shl, ir.Shr, ir.ShrU:
		conditions = append(conditions, p.Op(interval.LtU, p.of(v.Args[1]), p.Int(32)))
	case ir.Div, ir.DivU, ir.Rem, ir.RemU:
		x, y := p.of(v.Args[0]), p.of(v.Args[1])
		positive := p.All(p.atLeast(x, 0), p.atLeast(y, 1))
		p.claim(unsigned, v, positive)
		if v.Args[1].Op != ir.Const && p.isExact(v.Args[1]) && !p.isExact(v) {
			p.claim(byArgument, v, p.All(positive, p.small(v.Args[0]), p.small(v.Args[1]), p.Op(interval.Single, y, y)))
			below := p.plus(y, -1)
			p.divisors[v] = [2]int{p.derive(p.Op(interval.Reciprocal, y, y)), p.derive(p.Op(interval.Len, below, below))}
		}
	}
	p.claim(fits32, v, p.All(conditions...))
}

func (p *prover) launchClaims() {
	layout := p.Arg(interval.Arg64, ir.LayoutArg)
	clear := func(bit int64) interval.Ref {
		return p.Op(interval.Eq, p.Op(interval.And, layout, p.Int(bit)), p.Int(0))
	}
	if len(p.Writes) > 0 {
		p.claim(unaliased, nil, clear(ir.Aliased))
	}
	if p.Cooperative || p.abilities.Vectorizes { // whose vectors then need no masks
		var whole []interval.Ref
		for axis, size := range p.ranges.f.Group {
			whole = append(whole, p.divides(int64(size), p.extent(uint64(axis))))
		}
		p.claim(wholeGroups, nil, p.All(whole...))
	}
	if !p.abilities.Threads {
		return
	}
	var small, counted []interval.Ref
	items := p.Int(1)
	for axis, size := range p.ranges.f.Group {
		n := p.extent(uint64(axis))
		small = append(small, p.Op(interval.Lt, n, p.Int(ir.SmallLimit)))
		counted = append(counted, p.Op(interval.Lt, n, p.Int(int64(size*p.abilities.MaxGroups[axis]+1))))
		items = p.Op(interval.Mul, items, n)
	}
	p.claim(smallRange, nil, p.All(small...))
	p.claim(smallGrid, nil, p.All(counted...))
	onePlane, fewRows := p.Op(interval.Lt, p.extent(0), p.Int(2)), p.Op(interval.Lt, p.extent(1), p.Int(ir.SmallLimit/2))
	p.claim(tallGrid, nil, p.All(onePlane, fewRows, p.Not(counted[1]), counted[2]))
	if !p.abilities.wide() {
		return
	}
	for v := range p.ranges.f.Body.All() {
		if v.Op == ir.Arg && v.Type == ir.Ptr && p.live[v.ID] {
			p.claim(aligned, v, clear(int64(ir.Unaligned(int64(v.Imm)))))
		}
	}
	coarsens := mayCoarsen(p.ranges.f)
	if coarsens {
		p.claim(largeRange, nil, p.All(p.atLeast(items, p.abilities.BusyItems), p.atLeast(p.extent(2), 4*int64(p.ranges.f.Group[2]))))
	}
	for _, arg := range p.offsetArguments(coarsens) {
		p.claim(multipleOf4, arg, p.divides(4, p.of(arg)))
		p.claim(multipleOf8, arg, p.divides(8, p.of(arg)))
		p.claim(multipleOf16, arg, p.divides(16, p.of(arg)))
	}
}

func (p *prover) divides(d int64, n interval.Ref) interval.Ref {
	return p.Op(interval.Eq, p.Op(interval.Rem, n, p.Int(d)), p.Int(0))
}

// offsetArguments lists the integer arguments on which the alignment of a would-be vector depends: of
// any access if all is set, else of those that have a neighbour, in the code or in the next round of a loop.
func (p *prover) offsetArguments(all bool) []*ir.Value {
	var args []*ir.Value
	seen, accesses := map[*ir.Value]bool{}, map[*ir.Value]int{}
	var walk func(v *ir.Value)
	walk = func(v *ir.Value) {
		if seen[v] {
			return
		}
		switch seen[v] = true; v.Op {
		case ir.Arg:
			if v.Type.IsInt() {
				args = append(args, v)
			}
		case ir.Param:
			for s := range v.Sources() {
				walk(s)
			}
		case ir.Index, ir.Add, ir.Sub, ir.Mul, ir.Extend, ir.Narrow:
			for _, a := range v.Args {
				walk(a)
			}
		}
	}
	for v := range p.ranges.f.Body.All() {
		if (v.Op == ir.Load || v.Op == ir.Store) && p.live[v.ID] {
			base, offset := v.Args[0].Address()
			if offset > 0 && offset < ir.VectorSize {
				accesses[base] += int(v.Imm)
			}
			fillsWord := v.Imm < 4 && accesses[base]+int(v.Imm) >= 4
			if all || fillsWord || accesses[base] >= ir.VectorSize/2 || base.Op == ir.Index && base.Imm < ir.VectorSize && counts(base.Args[1]) {
				walk(base)
			}
		}
	}
	return args
}

// counts reports whether v is a sum with a term that a loop raises by one.
func counts(v *ir.Value) bool {
	if v.Op == ir.Param {
		step, ok := v.Step()
		return ok && step.Const == 1 && len(step.Terms) == 0
	}
	return v.Op == ir.Add && slices.ContainsFunc(v.Args, func(a *ir.Value) bool {
		return (a.Op == ir.Param || v.Args[1].Op == ir.Const) && counts(a)
	})
}

const sharedSize = "cannot size shared memory by a value that is not known at launch; compute the length with +, -, *, /, %, shifts, min and max from arguments, lengths and the sizes of the range and the group"

// layOutShared places the blocks of shared memory: first those that must be zeroed, and of each kind
// first those of fixed size.
func (p *prover) layOutShared() error {
	end, valid := p.Int(0), []interval.Ref(nil)
	placed := func(r interval.Ref) place {
		if x, fixed := p.Fixed(r); fixed {
			return place{x.Lo, -1}
		}
		return place{derived: p.derive(r)}
	}
	type name struct {
		key   uint64
		count *ir.Value
	}
	named := map[name]place{}
	rank := func(v *ir.Value) (n int) {
		if v.Imm == 0 && v.Pos.Caller.Unchecked {
			n = 2
		}
		if v.Args[0].Op != ir.Const {
			n++
		}
		return n
	}
	slices.SortStableFunc(p.blocks, func(v, w *ir.Value) int { return rank(v) - rank(w) })
	zeroed := end
	for _, v := range p.blocks {
		count := v.Args[0]
		if !p.isExact(count) {
			return &ir.Error{Pos: v.Pos, Reason: sharedSize}
		}
		at, ok := named[name{v.Imm, count}]
		if !ok || v.Imm == 0 {
			at = placed(end)
			n := p.of(count)
			valid = append(valid, p.Op(interval.LtU, n, p.Int(1<<31)), p.Op(interval.Single, n, n))
			end = p.Op(interval.Add, end, p.Op(interval.And, p.plus(p.Op(interval.Mul, n, p.of(v.Args[1])), 15), p.Int(-16)))
		}
		if p.shared[v], named[name{v.Imm, count}] = at, at; rank(v) < 2 {
			zeroed, p.ownZeros = end, p.ownZeros || v.Imm == 0
		}
	}
	p.zeroed, p.Shared, p.SharedOK = placed(zeroed), end, p.All(valid...)
	return nil
}
