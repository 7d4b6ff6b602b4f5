package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

func isAsync(v *ir.Value) bool { return v.Op == ir.Await || v.Flags&ir.Async != 0 }

// settleAsync makes a CopyAsync of each Async store that the target can do as one, and an ordinary store
// of each other. Accesses must have been joined.
func (s *variant) settleAsync(f *ir.Func) *ir.Func {
	if !f.Body.Contains(isAsync) {
		return f
	}
	origins, loads := FindOrigins(f), map[*ir.Value]*ir.Value{}
	for v := range f.Body.All() {
		if v.Flags&ir.Async != 0 && slices.Contains(s.abilities.Optional, ir.CopyAsync) {
			if load := copiedLoad(v, origins); load != nil {
				loads[v] = load
			}
		}
	}
	return ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) bool {
		switch {
		case loads[v] != nil:
			r.Emit(ir.CopyAsync, ir.Void, uint64(accessSize(v)), r.Map(v.Args[0]), r.Map(loads[v].Args[0]))
		case v.Flags&ir.Async != 0:
			r.Emit(ir.Store, ir.Void, v.Imm, r.MapAll(v.Args)...).Flags = v.Flags &^ ir.Async
		case v.Op == ir.Await && len(loads) > 0:
			r.Emit(ir.Await, ir.Void, 0, pendingBatches(r.Builder, v.Args[0]))
		case v.Op == ir.Exit && len(loads) > 0: // no copy may outlast its group's memory
			r.Emit(ir.Await, ir.Void, 0, r.Int(ir.I64, 0))
			return false
		default:
			return v.Op == ir.Await
		}
		return true
	})
}

// pendingBatches gives a constant that is safe in the place of an Await's operand.
func pendingBatches(b *ir.Builder, n *ir.Value) *ir.Value {
	const most = 15
	if n.Op != ir.Const {
		return b.Int(ir.I64, 0)
	}
	return b.Int(ir.I64, min(max(n.Int(), 0), most))
}

// copiedLoad gives the load of constant global memory whose words a store puts, as they are, in shared memory.
func copiedLoad(store *ir.Value, origins *Origins) *ir.Value {
	load, words := store.Args[1], store.Args[1:2]
	if load.Op == ir.Result {
		load, words = load.Target, load.Target.Results
	}
	if load.Op != ir.Load || load.Flags&ir.ReadOnly == 0 || load.Imm != store.Imm || load.Imm < 4 || load.Type == ir.Ptr || !slices.Equal(words, store.Args[1:]) ||
		origins.Space(load.Args[0]) != Global || origins.Space(store.Args[0]) != Shared || origins.MayBeNil(store.Args[0]) {
		return nil
	}
	return load
}
