package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// maxCoarsenedSize bounds the instructions of all of a thread's items together.
const maxCoarsenedSize = 3000

// mayCoarsen reports whether a kernel is straight code that cannot tell which thread runs which item.
func mayCoarsen(f *ir.Func) bool {
	return !f.Uses(ir.LocalID, ir.LocalIndex, ir.Shared, ir.Print, ir.Fence) &&
		!f.Body.Contains(func(v *ir.Value) bool { return v.Op.IsAtomic() || v.Op.IsSync() || isAsync(v) }) &&
		!slices.ContainsFunc(f.Body, func(v *ir.Value) bool { return v.Op == ir.Loop })
}

func alongRow(v *ir.Value) (Variation, bool) {
	if v.Op == ir.Item && v.Imm == 2 {
		return Variation{Stride: 1}, true
	}
	return Variation{}, false
}

// coarsen gives each thread several items and interleaves their instructions, so that more loads are
// in flight and neighbours can become one vector. Items are independent, so any order is right.
//
// A thread that lies at the end of a row, or whose item fails a check or returns, starts again and runs its
// items one by one, in the kernel's reported form. So all checks must come before the first store.
func (s *variant) coarsen(f, reported *ir.Func) *ir.Func {
	var streams []*ir.Value // accesses in which each item takes the element after the last one's
	lanes, stored, widest, narrowest := AnalyzeLanes(f, alongRow), false, int64(0), int64(ir.VectorSize)
	for _, v := range f.Body[:len(f.Body)-1] {
		// A return that neighbours take together, as a whole row or group does, leaves the other threads their speed.
		parts := ir.Region{v}.Contains(isExit) && (!v.IsGuard() || !lanes.Of(v.Args[0]).Uniform())
		if mayExit(v) && (stored || ir.Region{v}.Contains(isStore) || parts) {
			return reported
		}
		stored = stored || ir.Region{v}.Contains(isStore)
		if v.Op == ir.Load || v.Op == ir.Store {
			if x := lanes.Of(v.Args[0]); !x.Varying && x.Stride != 0 && max(x.Stride, -x.Stride) < ir.VectorSize {
				size := max(x.Stride, -x.Stride)
				streams, widest, narrowest = append(streams, v), max(widest, size), min(narrowest, size)
			}
		}
	}
	n := ir.VectorSize
	for n > 1 && (int64(n)*widest > ir.VectorSize || n*f.Body.Size() > maxCoarsenedSize) {
		n /= 2
	}
	if len(streams) == 0 || f.Body.Last().Op != ir.Exit || n == 1 {
		return reported
	}
	// Items that cannot make vectors are better a group apart, so that a subgroup's accesses stay adjacent.
	adjacent := makesVectors(f, lanes, streams, n)
	if !adjacent {
		if n = 4; narrowest < 4 && 8*f.Body.Size() <= maxCoarsenedSize {
			n = 8
		}
	}
	s.ItemsPerThread = n

	b := ir.NewBuilder(f.Name, f.Group)
	b.Declare(f.Pos)
	t, width := s.coordinateType(), int64(f.Group[2])
	small := func(op ir.Op, x *ir.Value, c int64) *ir.Value { return b.Flagged(op, smallIf(t), x, b.Int(t, c)) }
	first, step := small(ir.Mul, b.Pure(ir.Item, t, 0, 2), int64(n)), int64(1)
	if !adjacent {
		first = b.Flagged(ir.Add, smallIf(t), small(ir.Mul, b.Pure(ir.GroupID, t, 0, 2), width*int64(n)), b.Pure(ir.LocalID, t, 0, 2))
		step = width
	}
	end := b.Arg(t, ir.ExtentArg+16)
	b.Block(nil, func(slow *ir.Value) {
		b.BreakIf(b.Op(ir.Le, end, small(ir.Add, first, int64(n-1)*step)), slow)
		items := make([]*ir.Rewriter, n)
		for k := range items {
			items[k] = asItem(b, f, small(ir.Add, first, int64(k)*step), slow)
		}
		for i := range f.Body[1:] {
			for _, r := range items {
				r.Region(f.Body[i : i+1])
			}
		}
		b.Exit()
	})
	b.Count(first, b.Op(ir.Min, end, small(ir.Add, first, int64(n)*step)), b.Int(t, step), nil, func(item, _ *ir.Value) {
		b.Block(nil, func(next *ir.Value) { asItem(b, reported, item, next).Region(reported.Body) })
	})
	b.Exit()
	return b.Finish()
}

func isStore(v *ir.Value) bool { return v.Op == ir.Store }

func isExit(v *ir.Value) bool { return v.Op == ir.Exit }

// asItem prepares to copy a kernel for the item at the given column, which leaves for out when it stops.
func asItem(b *ir.Builder, f *ir.Func, column, out *ir.Value) *ir.Rewriter {
	r := ir.NewRewriter(b, f)
	r.Replace = func(v *ir.Value) bool {
		switch {
		case v.Op == ir.Item && v.Imm == 2:
			r.Set(v, r.Resize(v.Type, column))
		case v.Op == ir.GroupID && v.Imm == 2:
			r.Set(v, r.Resize(v.Type, r.OpInt(ir.DivU, column, int64(f.Group[2]))))
		case v.Op == ir.Check:
			r.BreakIf(r.Op(ir.Not, r.Map(v.Args[0])), out)
		case v.Op == ir.Exit || v.Op == ir.Panic:
			r.Break(out)
		default:
			return false
		}
		return true
	}
	return r
}

// makesVectors reports whether the stores, and some load, of n adjacent items would be aligned.
func makesVectors(f *ir.Func, lanes *Lanes, streams []*ir.Value, n int) bool {
	b := ir.NewBuilder(f.Name, f.Group)
	var r *ir.Rewriter
	b.Block(nil, func(out *ir.Value) {
		r = asItem(b, f, b.OpInt(ir.Mul, b.ID(ir.Item, 2), int64(n)), out)
		r.Region(f.Body)
	})
	some := false
	for _, v := range streams {
		stride, p := lanes.Of(v.Args[0]).Stride, r.Map(v.Args[0])
		if p == nil {
			return false
		}
		base, offset := p.Address()
		if stride < 0 {
			stride, offset = -stride, offset-stride
		}
		span := stride * int64(n)
		ok := base.Alignment() >= span && offset&(span-1) < stride
		if !ok && v.Op == ir.Store {
			return false
		}
		some = some || ok
	}
	return some
}
