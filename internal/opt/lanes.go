package opt

import "github.com/gander-gpu/gander/internal/ir"

// Variation is how a value differs among a set of items that run side by side, its lanes.
// The zero Variation is that of a uniform value, the same in every lane that reaches it.
type Variation struct {
	// Stride is the difference from one lane to the next, in wrapping arithmetic; bytes for a pointer.
	Stride int64
	// Varying says that nothing is known.
	Varying bool
	// wraps says of an I32 with a stride that it may overflow between two lanes.
	wraps bool
}

var varying = Variation{Varying: true}

// Uniform reports whether all lanes agree.
func (x Variation) Uniform() bool { return x.Stride == 0 && !x.Varying }

// Lanes is the analysis of which values are uniform, which step from lane to lane, and where lanes part.
type Lanes struct {
	seed      func(*ir.Value) (Variation, bool)
	of        []Variation
	seen      []bool
	divergent []bool
	parents   []*ir.Value
	changed   bool
}

// AnalyzeLanes analyses a kernel. The seed gives the variation of the values that depend on what the
// lanes are: it must know Item, GroupID, LocalID, LocalIndex and Ballot, and may know any other.
func AnalyzeLanes(f *ir.Func, seed func(*ir.Value) (Variation, bool)) *Lanes {
	l := &Lanes{
		seed: seed, of: make([]Variation, f.Values), seen: make([]bool, f.Values),
		divergent: make([]bool, f.Values), parents: f.Parents(), changed: true,
	}
	for l.changed {
		l.changed = false
		l.region(f.Body)
	}
	return l
}

// Of gives the variation of a value.
func (l *Lanes) Of(v *ir.Value) Variation { return l.of[v.ID] }

// Divergent reports whether lanes that enter a construct together may come to its end by different
// ways or in different rounds. Lanes that leave for an outer construct, or exit, do not count.
func (l *Lanes) Divergent(construct *ir.Value) bool { return l.divergent[construct.ID] }

// Converged reports whether all lanes that have not exited reach v together.
func (l *Lanes) Converged(v *ir.Value) bool {
	for p := l.parents[v.ID]; p != nil; p = l.parents[p.ID] {
		if l.divergent[p.ID] {
			return false
		}
	}
	return true
}

func (l *Lanes) diverge(construct *ir.Value) {
	if !l.divergent[construct.ID] {
		l.divergent[construct.ID], l.changed = true, true
	}
}

// join only ever moves a value toward varying, so that the analysis ends.
func (l *Lanes) join(v *ir.Value, x Variation) {
	old := l.of[v.ID]
	if l.seen[v.ID] {
		x = either(old, x)
	}
	l.changed = l.changed || x != old
	l.of[v.ID], l.seen[v.ID] = x, true
}

func either(x, y Variation) Variation {
	if x.Varying || y.Varying || x.Stride != y.Stride {
		return varying
	}
	return Variation{Stride: x.Stride, wraps: x.wraps || y.wraps}
}

func (l *Lanes) region(body ir.Region) {
	for _, v := range body {
		switch {
		case v.Op.IsConstruct():
			l.construct(v)
		case v.Op == ir.Break:
			for p := l.parents[v.ID]; p != v.Target; p = l.parents[p.ID] {
				if l.divergent[p.ID] {
					l.diverge(v.Target)
				}
			}
		case v.Op == ir.Continue:
			for i, p := range v.Target.Params {
				l.join(p, l.Of(v.Args[i]))
			}
		case v.Type != ir.Void:
			l.join(v, l.transfer(v))
		default:
			for _, r := range v.Results {
				l.join(r, l.transfer(v))
			}
		}
	}
}

func (l *Lanes) construct(v *ir.Value) {
	if v.Op == ir.If && !l.Of(v.Args[0]).Uniform() {
		l.diverge(v)
	}
	for i, p := range v.Params {
		l.join(p, l.Of(v.Args[i]))
	}
	l.region(v.Body)
	l.region(v.Else)
	for _, r := range v.Results {
		for s := range r.Sources() {
			l.join(r, l.Of(s))
		}
		if l.divergent[v.ID] {
			l.join(r, varying)
		}
	}
}

func (l *Lanes) transfer(v *ir.Value) Variation {
	if x, ok := l.seed(v); ok {
		return x
	}
	if v.Op.IsTile() {
		return varying
	}
	var in [3]Variation
	uniform := true
	for i, a := range v.Args {
		in[i] = l.Of(a)
		uniform = uniform && in[i].Uniform()
	}
	x, y := in[0], in[1]
	stride := func(n int64) Variation {
		if x.Varying || y.Varying {
			return varying
		}
		n = v.Type.Signed(uint64(n))
		return Variation{Stride: n, wraps: v.Type == ir.I32 && n != 0 && (v.Flags&ir.Small == 0 || n > 1<<20 || n < -1<<20)}
	}
	switch {
	case v.Op == ir.Local, v.Op.IsAtomic():
		return varying
	case uniform, v.Op == ir.Shuffle && y.Uniform():
		return Variation{}
	case v.Op == ir.Add:
		return stride(x.Stride + y.Stride)
	case v.Op == ir.Sub:
		return stride(x.Stride - y.Stride)
	case v.Op == ir.Mul && v.Args[1].Op == ir.Const:
		return stride(x.Stride * v.Args[1].Int())
	case v.Op == ir.Field, v.Op == ir.Narrow, v.Op == ir.Extend && !x.wraps:
		return stride(x.Stride)
	case v.Op == ir.Index && !y.wraps:
		return stride(x.Stride + y.Stride*v.Int())
	case v.Op == ir.Select && x.Uniform():
		return either(y, in[2])
	}
	return varying
}
