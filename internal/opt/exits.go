package opt

import "github.com/gander-gpu/gander/internal/ir"

// exitEarly makes an item exit at once where nothing is left for it to do. Then `if c { work }` at the
// end of a kernel becomes a guard, and its work is seen to be reached by all items that still run.
func exitEarly(f *ir.Func) *ir.Func {
	last := map[*ir.Value]bool{} // constructs after which the item exits
	live := f.Live()
	var mark func(body ir.Region)
	mark = func(body ir.Region) {
		end := body.Last()
		exits := end.Op == ir.Exit || end.Op == ir.Break && last[end.Target]
		for i := len(body) - 2; i >= 0 && exits; i-- {
			if v := body[i]; live[v.ID] {
				if exits = false; v.Op.IsConstruct() {
					last[v] = true
					mark(v.Body)
					if v.Op == ir.If {
						mark(v.Else)
					}
				}
			}
		}
	}
	mark(f.Body)
	return ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) bool {
		switch {
		case v.Op == ir.Break && last[v.Target]:
			r.Exit()
		case v.Op == ir.If && last[v] && v.Body.Size() > v.Else.Size():
			r.If(r.Op(ir.Not, r.Map(v.Args[0])), nil, func(*ir.Value) { r.Region(v.Else) }, func(*ir.Value) { r.Region(v.Body) })
		default:
			return false
		}
		return true
	})
}
