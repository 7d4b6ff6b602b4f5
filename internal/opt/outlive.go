package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/ir"
)

// maxHolders bounds a loop's holders, as finding a free frame takes their number squared in instructions.
const maxHolders = 16

const outlives = "cannot collect addresses, closures or interface values from the rounds of a loop in an array, a chain or a captured variable: " +
	"that allocates; keep copies or indices, or declare the variable before the loop"

// A pool is the memory of the Locals that a loop declares in one round and may still use in a later one, as in
// `best = &candidate`. Go would allocate those. Here the Locals of a round form a frame. As long as no frame points
// into another, each of the loop's pointers keeps at most one alive, so one frame more than that is always enough.
type pool struct {
	holders []*ir.Value         // the loop's parameters that may point into a frame
	offsets map[*ir.Value]int64 // of the Locals in a frame
	size    int64               // of a frame
	first   *ir.Value           // one of the Locals, for its position
	base    *ir.Value           // in the new function
}

// keepLocals gives pools to the loops of a flattened kernel that need them, from the innermost outwards.
// If pools are not enough, it gives an error and the function as far as it has come.
func keepLocals(f *ir.Func, known *recursions) (*ir.Func, error) {
	for {
		s := &survivors{recursions: known, origins: findOrigins(f, true), parents: f.Parents(), live: f.Live(), pools: map[*ir.Value]*pool{}}
		if _, err := s.plan(f.Body); err != nil || len(s.pools) == 0 {
			return f, err
		}
		f = s.rewrite(f)
	}
}

type survivors struct {
	*recursions
	origins *Origins
	parents []*ir.Value
	live    []bool
	pools   map[*ir.Value]*pool // by loop
}

// plan makes the pools of the innermost loops of a region that need one, and reports whether there are any.
func (s *survivors) plan(body ir.Region) (found bool, err error) {
	for _, v := range body {
		if !s.live[v.ID] {
			continue
		}
		if v.Op == ir.Store {
			if local := s.storedOutside(v); local != nil {
				return false, s.refusal(local)
			}
		}
		inner := false
		for _, region := range []ir.Region{v.Body, v.Else} {
			holds, err := s.plan(region)
			if err != nil {
				return false, err
			}
			inner = inner || holds
		}
		if v.Op == ir.Loop && !inner {
			if err := s.planLoop(v); err != nil {
				return false, err
			}
		}
		found = found || inner || s.pools[v] != nil
	}
	return found, nil
}

func (s *survivors) refusal(local *ir.Value) error {
	if s.inside(local.Pos) && !local.Pos.InLoop {
		return &ir.Error{Pos: local.Pos, Reason: framesAddress}
	}
	return &ir.Error{Pos: local.Pos, Reason: outlives}
}

func (s *survivors) declares(loop, object *ir.Value) bool {
	return object.Op == ir.Local && slices.Contains(ancestors(s.parents, object), loop)
}

// storedOutside finds a Local whose address a store may put in a variable from outside a loop that holds both.
func (s *survivors) storedOutside(store *ir.Value) *ir.Value {
	for _, object := range s.origins.Of(store.Args[1]) {
		around := ancestors(s.parents, store)
		i := slices.IndexFunc(around, func(c *ir.Value) bool { return c.Op == ir.Loop && s.declares(c, object) })
		outside := func(holder *ir.Value) bool { return holder.Op == ir.Local && !s.declares(around[i], holder) }
		if i >= 0 && slices.ContainsFunc(s.origins.Of(store.Args[0]), outside) {
			return object
		}
	}
	return nil
}

func (s *survivors) planLoop(loop *ir.Value) error {
	p := &pool{offsets: map[*ir.Value]int64{}}
	var reach func(objects []*ir.Value) bool
	reach = func(objects []*ir.Value) (found bool) {
		for _, object := range objects {
			if !s.declares(loop, object) {
				continue
			}
			if _, known := p.offsets[object]; !known {
				p.first, p.offsets[object] = object, p.size
				p.size += ceil.To(max(int64(object.Imm), 1), 8)
				reach(s.origins.contents[object])
			}
			found = true
		}
		return found
	}
	for _, param := range loop.Params {
		if s.live[param.ID] && reach(s.origins.Of(param)) {
			p.holders = append(p.holders, param)
		}
	}
	if len(p.holders) == 0 {
		return nil
	}
	if len(p.holders) > maxHolders || loop.Body.Contains(func(v *ir.Value) bool { return s.linksFrames(p, v) }) {
		return s.refusal(p.first)
	}
	s.pools[loop] = p
	return nil
}

// linksFrames reports whether v may store, in one of a pool's frames, the address of a Local in another.
func (s *survivors) linksFrames(p *pool, v *ir.Value) bool {
	if v.Op != ir.Store || v.Args[1].Type != ir.Ptr {
		return false
	}
	pooled := func(object *ir.Value) bool { _, ok := p.offsets[object]; return ok }
	earlier := func(object *ir.Value) bool { return slices.Contains(p.holders, object) }
	to, x := s.origins.Of(v.Args[0]), s.origins.Of(v.Args[1])
	return slices.ContainsFunc(to, pooled) && slices.ContainsFunc(x, pooled) &&
		(slices.ContainsFunc(to, earlier) || slices.ContainsFunc(x, earlier))
}

func (s *survivors) rewrite(f *ir.Func) *ir.Func {
	var current *pool
	return ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) bool {
		if p := s.pools[v]; p != nil {
			current, r.Pos = p, p.first.Pos
			p.base, r.Pos = r.Emit(ir.Local, ir.Ptr, uint64(p.size)*uint64(len(p.holders)+1)), v.Pos
		}
		if current == nil {
			return false
		}
		offset, pooled := current.offsets[v]
		if pooled {
			r.Set(v, r.Field(current.freeFrame(r), offset))
		}
		return pooled
	})
}

// freeFrame gives the first frame that no holder points into. It is the same throughout a round. A holder that
// points elsewhere is taken to be in some frame too, which does no harm.
func (p *pool) freeFrame(r *ir.Rewriter) *ir.Value {
	taken := r.Int(ir.I32, 0)
	for _, holder := range p.holders {
		bit := r.Int(ir.I32, 1)
		for i := int64(1); i <= int64(len(p.holders)); i++ {
			bit = r.Op(ir.Select, r.Op(ir.Precedes, r.Map(holder), r.Field(p.base, i*p.size)), bit, r.Int(ir.I32, 1<<i))
		}
		taken = r.Op(ir.Or, taken, bit)
	}
	free := r.Int(ir.I32, int64(len(p.holders)))
	for i := int64(len(p.holders)) - 1; i >= 0; i-- {
		free = r.Op(ir.Select, r.OpInt(ir.Eq, r.OpInt(ir.And, taken, 1<<i), 0), r.Int(ir.I32, i), free)
	}
	return r.Index(p.base, free, p.size)
}
