package opt

import (
	"cmp"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// pieces is a function cut at some instructions: its waits, or its calls of itself. A piece begins at the start, after a
// cut, after a construct that holds one, or at the top of such a loop. It runs until it comes to a cut or another piece.
type pieces struct {
	isCut func(*ir.Value) bool
	// staticLocals says that a Local has one address for the whole run, which so need not be kept.
	staticLocals bool

	list    []*piece
	cuts    []*ir.Value
	parents []*ir.Value
	live    []bool
	holds   []bool            // by ID: a construct with a cut inside
	after   map[*ir.Value]int // the piece that follows a cut, or a construct that holds one
	top     map[*ir.Value]int // the piece that begins a round of such a loop
	home    []int             // by ID: the piece that computes a value, or none if several may set it
	lives   []lifetime        // by ID
	kept    []*ir.Value       // the values that outlive a piece

	now   int // counts instructions
	loops []*openLoop
}

const noPiece = -1

type piece struct {
	body  ir.Region
	cut   *ir.Value   // that it follows, if any
	needs []*ir.Value // what it uses of other pieces' values
}

// lifetime is the stretch of the kernel's text in which a value must be kept.
type lifetime struct {
	first, last int
	kept        bool
}

// openLoop is a loop that is being walked, with the values from before it that it uses.
type openLoop struct {
	start int
	uses  []*ir.Value
}

func cutAt(f *ir.Func, isCut func(*ir.Value) bool, staticLocals bool) *pieces {
	p := &pieces{
		isCut: isCut, staticLocals: staticLocals, parents: f.Parents(),
		live: f.Live(), holds: make([]bool, f.Values), home: make([]int, f.Values), lives: make([]lifetime, f.Values),
		after: map[*ir.Value]int{}, top: map[*ir.Value]int{},
	}
	for v := range f.Body.All() {
		if p.live[v.ID] && isCut(v) {
			p.cuts = append(p.cuts, v)
			for _, c := range ancestors(p.parents, v) {
				p.holds[c.ID] = true
			}
		}
	}
	p.define(noPiece, f.Params...)
	p.region(f.Body, p.begin(f.Body, nil))
	return p
}

func (p *pieces) begin(body ir.Region, cut *ir.Value) int {
	p.list = append(p.list, &piece{body: body, cut: cut})
	return len(p.list) - 1
}

func (p *pieces) define(home int, values ...*ir.Value) {
	for _, v := range values {
		p.home[v.ID], p.lives[v.ID] = home, lifetime{first: p.now, last: p.now}
	}
}

func (p *pieces) region(body ir.Region, current int) {
	for i, v := range body {
		if !p.live[v.ID] {
			continue
		}
		p.now++
		for k, a := range v.Args {
			if to := receiver(v, k); to == nil || p.live[to.ID] {
				p.use(a, current)
			}
		}
		switch {
		case p.isCut(v):
			current = p.begin(body[i+1:], v)
			p.after[v] = current
			p.define(current, v)
			p.define(noPiece, v.Results...)
		case p.holds[v.ID]:
			p.construct(v, current)
			current = p.begin(body[i+1:], nil)
			p.after[v] = current
		default:
			p.define(current, slices.Concat([]*ir.Value{v}, v.Params, v.Results)...)
			p.region(v.Body, current)
			p.region(v.Else, current)
		}
	}
}

// receiver gives the parameter or result that takes an operand of v, if one does.
func receiver(v *ir.Value, operand int) *ir.Value {
	switch v.Op {
	case ir.Loop:
		return v.Params[operand]
	case ir.Continue:
		return v.Target.Params[operand]
	case ir.Break:
		return v.Target.Results[operand]
	}
	return nil
}

// construct walks one that holds a cut.
func (p *pieces) construct(v *ir.Value, current int) {
	passed := slices.Concat(v.Params, v.Results)
	p.define(noPiece, passed...)
	if v.Op == ir.Loop {
		current = p.begin(v.Body, nil)
		p.top[v] = current
		loop := &openLoop{start: p.now}
		p.loops = append(p.loops, loop)
		p.region(v.Body, current)
		p.loops, passed = p.loops[:len(p.loops)-1], append(passed, loop.uses...)
	} else {
		p.region(v.Body, current)
		p.region(v.Else, current)
	}
	for _, x := range passed {
		p.lives[x.ID].last = p.now
	}
}

// recomputed tells the values that a piece makes again, if they are another's. Addresses are among them
// so that few pointers pass through memory.
func (p *pieces) recomputed(v *ir.Value) bool {
	return v.Op == ir.Field || v.Op == ir.Index || v.Op == ir.Local && p.staticLocals || v.Op.IsPure() && len(v.Args) == 0
}

func (p *pieces) use(v *ir.Value, current int) {
	if v.Op == ir.Const || p.home[v.ID] == current {
		return
	}
	if p.recomputed(v) {
		for _, a := range v.Args {
			p.use(a, current)
		}
	} else {
		p.keep(v)
	}
	if user := p.list[current]; !slices.Contains(user.needs, v) {
		user.needs = append(user.needs, v)
	}
}

func (p *pieces) keep(v *ir.Value) {
	life := &p.lives[v.ID]
	if !life.kept {
		p.kept = append(p.kept, v)
	}
	life.kept, life.last = true, p.now
	if i := slices.IndexFunc(p.loops, func(l *openLoop) bool { return l.start > life.first }); i >= 0 {
		p.loops[i].uses = append(p.loops[i].uses, v)
	}
}

// places makes room in a thread's memory for the kept values. Those whose lifetimes do not overlap
// share a cell, if they have one type. Each pointer has its own, which keeps its origin known.
func (p *pieces) places(b *ir.Builder, inMemory bool) map[*ir.Value]*ir.Value {
	var tenants []*ir.Value // the latest of each cell
	cells, places := map[*ir.Value]int{}, map[*ir.Value]*ir.Value{}
	slices.SortStableFunc(p.kept, func(v, w *ir.Value) int { return cmp.Compare(p.lives[v.ID].first, p.lives[w.ID].first) })
	for _, v := range p.kept {
		if v.Type == ir.Ptr {
			places[v] = b.Emit(ir.Local, ir.Ptr, 8)
			continue
		}
		cell := slices.IndexFunc(tenants, func(w *ir.Value) bool { return w.Type == v.Type && p.lives[w.ID].last < p.lives[v.ID].first })
		if cell < 0 {
			cell, tenants = len(tenants), append(tenants, nil)
		}
		tenants[cell], cells[v] = v, cell
	}
	frame := b.Emit(ir.Local, ir.Ptr, 8*uint64(len(tenants)))
	if inMemory { // with an unknown index, a compiler makes no registers of the cells
		frame = b.Index(frame, hiddenZero(b), 8)
	}
	for _, v := range p.kept {
		if v.Type != ir.Ptr {
			places[v] = b.Field(frame, 8*int64(cells[v]))
		}
	}
	return places
}

// hiddenZero gives an I64 that no compiler can tell is zero.
func hiddenZero(b *ir.Builder) *ir.Value { return b.OpInt(ir.ShrU, b.Arg(ir.I64, ir.SlotArg), 63) }
