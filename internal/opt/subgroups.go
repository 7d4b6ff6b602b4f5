package opt

import "github.com/gander-gpu/gander/internal/ir"

var differentBarriers = &ir.Message{Format: "items of one group wait at different barriers"}

// amongItems is the seed for lanes that are all the items of a group.
func amongItems(v *ir.Value) (Variation, bool) {
	return varying, v.Op == ir.Item || v.Op == ir.LocalID || v.Op == ir.LocalIndex || v.Op == ir.Ballot || v.Op == ir.Shuffle
}

// inSubgroup is the seed for the lanes of one subgroup.
func inSubgroup(v *ir.Value) (Variation, bool) {
	if v.Op == ir.Ballot || v.Op == ir.ShrU && v.Args[0].Op == ir.LocalIndex && v.Args[1].Op == ir.Const && v.Args[1].Imm >= 5 {
		return Variation{}, true
	}
	return varying, v.Op == ir.Item || v.Op == ir.LocalID || v.Op == ir.LocalIndex
}

// Scattered reports whether a kernel has a barrier that the live items of a group may not reach together.
func Scattered(f *ir.Func) bool { return scatters(f, AnalyzeLanes(f, amongItems)) }

func scatters(f *ir.Func, group *Lanes) bool {
	return f.Body.Contains(func(v *ir.Value) bool { return v.Op == ir.Barrier && !group.Converged(v) })
}

func mayExit(v *ir.Value) bool {
	exits := func(v *ir.Value) bool { return v.Op == ir.Exit || v.Op == ir.Check || v.Op == ir.Panic }
	return ir.Region{v}.Contains(exits)
}

// convergeSubgroups prepares the operations at which items wait.
//
// Threads that wait at different subgroup operations, or some at one and some at a barrier, would wait
// for ever. Where that cannot be ruled out, each of these begins with the same vote, which finds it out.
// And the vote that asks which lanes are live is not repeated while no lane can have exited.
// It also answers each AllLive.
func (s *variant) convergeSubgroups(f *ir.Func) *ir.Func {
	if !s.Cooperative {
		return f
	}
	// Items that have gone another way may wait there, so one doubtful place puts all in doubt.
	group, subgroup := AnalyzeLanes(f, amongItems), AnalyzeLanes(f, inSubgroup)
	scattered := scatters(f, group)
	mayHang := s.abilities.Threads && !s.abilities.StrictBarriers
	doubtful := mayHang && f.Body.Contains(func(v *ir.Value) bool { return v.Op.IsSync() && v.Op != ir.Barrier }) &&
		f.Body.Contains(func(v *ir.Value) bool { return v.Op.IsSync() && !subgroup.Converged(v) })
	r := ir.Rewriting(f)
	var live *ir.Value
	if s.holds(wholeGroups, nil) && f.GroupSize()%ir.SubgroupSize == 0 {
		live = r.Int(ir.I32, -1)
	}
	entered := map[*ir.Value]*ir.Value{} // the vote that was good when each construct began
	parents, tiles := f.Parents(), tiler{variant: s, f: f, subgroup: subgroup}
	r.Replace = func(v *ir.Value) bool {
		if p := parents[v.ID]; p != nil && p.Op == ir.If && v == firstLive(r, p.Else) {
			live = entered[p]
		}
		switch {
		case v.Op.IsSync() && doubtful:
			requireSameSite(r, v)
		case v.Op == ir.Ballot && v.Args[0].Is(1) && subgroup.Converged(v): // else the absent lanes finish first
			if live == nil {
				live = r.Emit(ir.Ballot, ir.I32, 0, r.Bool(true))
			}
			r.Set(v, r.Decided(live))
			return true
		case v.Op == ir.AllLive:
			all := live != nil && live.Is(-1) && group.Converged(v) && !doubtful
			r.Set(v, r.Bool(all))
			s.zeroScratch = s.zeroScratch || !all
			return true
		case v.Op == ir.Check:
			live = nil
		case v.Op.IsConstruct():
			exits := mayExit(v)
			if exits && v.Op == ir.Loop {
				live = nil
			}
			before := live
			entered[v] = live
			if r.Copy(v); exits {
				before = nil
			}
			live = before
			return true
		}
		if v.Op.IsTile() {
			tiles.replace(r, v, live != nil && live.Is(-1) && subgroup.Converged(v))
			return true
		}
		if v.Op == ir.Barrier && !scattered && !doubtful {
			r.Emit(ir.Barrier, ir.Void, 0).Flags = ir.Converged
			return true
		}
		return false
	}
	r.Region(f.Body)
	return r.Finish()
}

func firstLive(r *ir.Rewriter, body ir.Region) *ir.Value {
	for _, v := range body {
		if r.IsLive(v) {
			return v
		}
	}
	return nil
}

func requireSameSite(r *ir.Rewriter, v *ir.Value) {
	site := r.Int(ir.I32, int64(v.ID))
	live := r.Emit(ir.Ballot, ir.I32, 0, r.Bool(true))
	first := r.Emit(ir.Shuffle, ir.I32, 0, site, r.OpInt(ir.And, r.Op(ir.Ctz, live), ir.SubgroupSize-1))
	r.Check(r.OpInt(ir.Eq, r.Emit(ir.Ballot, ir.I32, 0, r.Op(ir.Ne, first, site)), 0), differentBarriers)
}
