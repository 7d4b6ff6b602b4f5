package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// guesses records, for the call that remains after a chain of tests, the symbols that they cover.
type guesses map[*ir.Callee][]uint64

// devirtualize puts before each call a test and a direct call for every symbol that can reach it.
// Inlining those may show more symbols. When it shows none, no remaining call can be reached.
func devirtualize(f *ir.Func, tested guesses) *ir.Func {
	origins := FindOrigins(f)
	untested := func(call *ir.Value) []uint64 {
		var symbols []uint64
		callee := call.Aux.(*ir.Callee)
		for _, o := range origins.Of(call.Args[0]) {
			if o.Op == ir.Symbol && !slices.Contains(tested[callee], o.Imm) && callee.Resolve(o.Imm) != nil {
				symbols = append(symbols, o.Imm)
			}
		}
		return symbols
	}
	progress := f.Body.Contains(func(v *ir.Value) bool { return v.Op == ir.Call && len(untested(v)) > 0 })
	return ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) bool {
		if v.Op != ir.Call {
			return false
		}
		if !progress {
			r.Emit(ir.Unreachable, ir.Void, 0)
			return true
		}
		callee, symbols, args := v.Aux.(*ir.Callee), untested(v), r.MapAll(v.Args)
		rest := &ir.Callee{Name: callee.Name, Resolve: callee.Resolve}
		tested[rest] = slices.Concat(tested[callee], symbols)
		var types []ir.Type
		var results []*ir.Var
		for _, x := range v.Results {
			types, results = append(types, x.Type), append(results, &ir.Var{Type: x.Type})
		}
		call := func(callee *ir.Callee, symbol *ir.Value) {
			for i, x := range r.Call(callee, symbol, types, args[1:]...) {
				results[i].Value = x
			}
		}
		r.Block(results, func(done *ir.Value) {
			for _, number := range symbols {
				symbol := r.Pure(ir.Symbol, ir.Ptr, 0, number)
				r.When(r.Op(ir.Eq, args[0], symbol), func() {
					call(callee, symbol)
					r.Break(done)
				})
			}
			call(rest, args[0])
		})
		for i, x := range v.Results {
			r.Set(x, r.Get(results[i]))
		}
		return true
	})
}
