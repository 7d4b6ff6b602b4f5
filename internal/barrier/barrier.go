package barrier

import (
	"encoding/binary"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
)

// Split is a barrier at which one item of a group waits while another goes on without it.
type Split struct {
	Pos           *ir.Pos
	Waits, Passes int // the two items, by their positions in the group
}

// Find runs the first and the last group of a launch, each on a few contents of memory.
func Find(kernel *ir.Func, args []byte) *Split {
	if !opt.Scattered(kernel) {
		return nil
	}
	var extent, last [3]int
	for axis := range extent {
		extent[axis] = int(binary.LittleEndian.Uint64(args[ir.ExtentArg+8*axis:]))
		last[axis] = (extent[axis] - 1) / kernel.Group[axis]
	}
	for seed, group := range [][3]int{{}, last, {}, last} {
		r := newRun(kernel, args, group, uint64(seed))
		for item := range kernel.GroupSize() {
			inside := true
			for axis, n := range extent {
				inside = inside && r.coordinate(item, axis) < n
			}
			if inside {
				r.live = append(r.live, item)
			}
		}
		if r.region(kernel.Body, slices.Clone(r.live)); r.split != nil {
			return r.split
		}
	}
	return nil
}

// mostSteps bounds the instructions of a run, counted for each item. Made-up memory may keep a loop going for ever.
const mostSteps = 1 << 20

// run is a group whose items take each instruction together. Those that branch another way wait where
// the ways meet again.
type run struct {
	kernel *ir.Func
	group  [3]int
	memory
	values [][]uint64 // by ID, then by item
	steps  int

	live     []int
	arrivals map[*ir.Value][]int // the items that wait at the end of a construct, or for a loop's next round
	missed   []*Split            // by item, the first barrier that it has passed by
	split    *Split
}

func newRun(kernel *ir.Func, args []byte, group [3]int, seed uint64) *run {
	return &run{
		kernel: kernel, group: group, memory: newMemory(args, seed), values: make([][]uint64, kernel.Values),
		arrivals: map[*ir.Value][]int{}, missed: make([]*Split, kernel.GroupSize()),
	}
}

func (r *run) get(v *ir.Value, item int) uint64 {
	if v.Op == ir.Const {
		return v.Imm
	}
	return r.lanes(v)[item]
}

func (r *run) lanes(v *ir.Value) []uint64 {
	if r.values[v.ID] == nil {
		r.values[v.ID] = make([]uint64, r.kernel.GroupSize())
	}
	return r.values[v.ID]
}

// assign sets all of to at once.
func (r *run) assign(to, from []*ir.Value, items []int) {
	values := make([]uint64, len(from))
	for _, item := range items {
		for i, v := range from {
			values[i] = r.get(v, item)
		}
		for i, v := range to {
			r.lanes(v)[item] = values[i]
		}
	}
}

// region runs some items through a region. It gives those that are to repeat the loop whose body it is.
func (r *run) region(body ir.Region, items []int) (again []int) {
	for _, v := range body {
		if r.steps += len(items); len(items) == 0 || r.split != nil || r.steps > mostSteps {
			return nil
		}
		switch {
		case v.Op.IsConstruct():
			items = r.construct(v, items)
		case v.Op == ir.Break:
			r.assign(v.Target.Results, v.Args, items)
			r.arrivals[v.Target] = append(r.arrivals[v.Target], items...)
		case v.Op == ir.Continue:
			r.assign(v.Target.Params, v.Args, items)
			return items
		case v.Op.IsTerminator():
			r.live = slices.DeleteFunc(r.live, func(item int) bool { return holds(items, item) })
		case v.Op == ir.Barrier:
			r.barrier(v, items)
		default:
			if v.Op.Writes() || v.Op == ir.Print {
				r.together(items)
			}
			r.execute(v, items)
		}
	}
	return nil
}

func holds(items []int, item int) bool {
	_, found := slices.BinarySearch(items, item)
	return found
}

// construct gives, in order, the items that come to its end.
func (r *run) construct(v *ir.Value, items []int) []int {
	if v.Op == ir.If {
		var ways [2][]int
		for _, item := range items {
			taken := r.get(v.Args[0], item) & 1
			ways[taken] = append(ways[taken], item)
		}
		r.region(v.Body, ways[1])
		r.region(v.Else, ways[0])
	} else {
		r.assign(v.Params, v.Args, items)
		for len(items) > 0 {
			items = r.region(v.Body, items)
		}
	}
	items = r.arrivals[v]
	delete(r.arrivals, v)
	slices.Sort(items)
	return items
}

func (r *run) barrier(v *ir.Value, items []int) {
	for _, item := range r.live {
		switch present := holds(items, item); {
		case present && r.missed[item] != nil:
			r.split = r.missed[item]
			return
		case !present && r.missed[item] == nil:
			r.missed[item] = &Split{Pos: v.Pos, Waits: items[0], Passes: item}
		}
	}
}

// together notes a split if, of the items that do one piece of work, only some have passed a barrier by.
func (r *run) together(items []int) {
	waited := slices.IndexFunc(items, func(item int) bool { return r.missed[item] == nil })
	passed := slices.IndexFunc(items, func(item int) bool { return r.missed[item] != nil })
	if waited >= 0 && passed >= 0 {
		r.split = r.missed[items[passed]]
	}
}
