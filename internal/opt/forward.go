package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// maxAvailable bounds how many accesses are remembered, and so the work for each instruction.
const maxAvailable = 48

// forward replaces each load by the value that an earlier access to its address is known to have
// left there, and reports whether there were any.
func forward(f *ir.Func) (*ir.Func, bool) {
	sources, live := map[*ir.Value]*ir.Value{}, f.Live()
	var walk func(body ir.Region, available []*ir.Value)
	walk = func(body ir.Region, available []*ir.Value) {
		for _, v := range body {
			if !live[v.ID] || v.Op.IsPure() {
				continue
			}
			if v.Op == ir.If || v.Op == ir.Block {
				walk(v.Body, slices.Clone(available))
				walk(v.Else, slices.Clone(available))
			}
			for w := range (ir.Region{v}).All() {
				if w.Op.HasEffect() && w.Op < ir.Block && w.Op != ir.Check && w.Op != ir.Print {
					available = slices.DeleteFunc(available, func(access *ir.Value) bool { return mayChange(w, access) })
				}
			}
			if v.Op == ir.Loop {
				walk(v.Body, slices.Clone(available))
			}
			if v.Op != ir.Load && v.Op != ir.Store {
				continue
			}
			i := slices.IndexFunc(available, func(access *ir.Value) bool {
				return access.Args[0] == v.Args[0] && access.Imm == v.Imm && content(access).Type == v.Type
			})
			if i >= 0 {
				sources[v] = content(available[i])
			} else {
				available = append(available[max(0, len(available)-maxAvailable):], v)
			}
		}
	}
	if walk(f.Body, nil); len(sources) == 0 {
		return f, false
	}
	return ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) bool {
		source := sources[v]
		if source == nil {
			return false
		}
		x := r.Map(source)
		if v.Type == ir.I32 {
			x = r.OpInt(ir.And, x, 1<<(8*v.Imm)-1)
		}
		r.Set(v, x)
		return true
	}), true
}

// content gives what a load or a store leaves at its address.
func content(access *ir.Value) *ir.Value {
	if access.Op == ir.Store {
		return access.Args[1]
	}
	return access
}

// mayChange reports whether, after the instruction w, the memory of an access may hold something else.
func mayChange(w, access *ir.Value) bool {
	p := access.Args[0].Object()
	if w.Op != ir.Store {
		return p.Op != ir.Local || w.Op != ir.Barrier && w.Op != ir.Fence
	}
	if baseOf(w) == baseOf(access) {
		return overlap(w, access)
	}
	q := w.Args[0].Object()
	named := func(object *ir.Value) bool {
		return object.Op == ir.Local || object.Op == ir.Shared || object.Op == ir.Arg
	}
	return p == q || !named(p) || !named(q) || p.Op == q.Op && (p.Op == ir.Arg || p.Op == ir.Shared && p.Imm != 0)
}
