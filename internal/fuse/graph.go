package fuse

import (
	"slices"

	"github.com/gander-gpu/gander/internal/core"
)

// graph lists each node of some expressions once, after its inputs.
type graph struct {
	entries []entry
	roots   []int // the entries of the operands
	leaves  []int // those that have strides
	cost    cost
	numbers map[*Node]int // of the entries, once they are too many to search
	stack   []*Node
}

// entry is a node with what one plan knows about it.
type entry struct {
	*Node
	args    [maxInputs]int32 // the entries of its inputs
	strides []int            // by the plan's axes

	bound   core.Operand // its slice or its scalar, or unbound
	result  core.Operand // in the composite being made
	needed  bool         // by that composite
	staged  bool         // it passes through a tile's memory,
	cellsAt int          // in which its part begins here
}

// unbound is no bound operand, as it is the constant 0.
const unbound = core.Operand(0)

// maxSearched is the number of entries up to which a search is quicker than a map.
const maxSearched = 32

func (g *graph) resetGraph() {
	clear(g.entries)
	g.entries, g.roots, g.leaves, g.cost, g.numbers = g.entries[:0], g.roots[:0], g.leaves[:0], cost{}, nil
}

// find gives the entry of n, or -1.
func (g *graph) find(n *Node) int {
	if g.numbers != nil {
		return g.numbers[n] - 1
	}
	for i := range g.entries {
		if g.entries[i].Node == n {
			return i
		}
	}
	return -1
}

// collect visits the highest input of a node first, so that few values are alive at a time.
func (g *graph) collect(roots []*Node) {
	for _, root := range roots {
		if g.find(root) < 0 {
			g.stack = append(g.stack, root)
		}
		for len(g.stack) > 0 {
			top := len(g.stack) - 1
			n := g.stack[top]
			var args [maxInputs]int32
			var next *Node
			for k, in := range n.inputs[:n.arity] {
				if args[k] = int32(g.find(in)); args[k] < 0 && (next == nil || in.height > next.height) {
					next = in
				}
			}
			if next != nil {
				g.stack = append(g.stack, next)
				continue
			}
			g.add(n, args)
			g.stack[top], g.stack = nil, g.stack[:top]
		}
		g.roots = append(g.roots, g.find(root))
	}
}

func (g *graph) add(n *Node, args [maxInputs]int32) {
	if n.kind == stored || n.kind == position {
		g.leaves = append(g.leaves, len(g.entries))
	}
	g.entries = append(g.entries, entry{Node: n, args: args})
	g.cost.add(n, n.kind)
	if len(g.entries) == maxSearched {
		g.numbers = map[*Node]int{}
	}
	for i := len(g.numbers); g.numbers != nil && i < len(g.entries); i++ {
		g.numbers[g.entries[i].Node] = i + 1
	}
}

// cost is what expressions take of a kernel, at most.
type cost struct{ bytes, calls int }

// budget leaves the consumer some bytes for its own arguments, and keeps the code to a size that compiles quickly.
var budget = cost{bytes: core.MaxArgSize - 1024, calls: 2048}

func (c cost) exceeds(limit cost) bool { return c.bytes > limit.bytes || c.calls > limit.calls }

// add counts n as a node of kind k.
func (c *cost) add(n *Node, k kind) {
	const word, slice = 8, 24
	switch k {
	case call:
		c.calls++
	case scalar:
		c.bytes += n.elem.size + word
	default:
		// Each of a view's axes may need a stride of its own; sizes are shared.
		c.bytes += slice + word*len(n.Strides)
	}
}

// spill cuts the entries into stretches that each fit the budget. It evaluates what each stretch but
// the last gives to later ones into temporary arrays, and leaves the graph with the last stretch.
func (p *Plan) spill() error {
	entries := slices.Clone(p.entries)
	lastUse, counted := make([]int, len(entries)), make([]int, len(entries))
	for i, e := range entries {
		for _, arg := range e.args[:e.arity] {
			lastUse[arg] = i
		}
	}
	for _, root := range p.roots {
		lastUse[root] = len(entries)
	}
	var live []int // the entries that are temporaries
	var spent cost
	defer func() {
		for _, i := range live {
			p.temporaries = append(p.temporaries, entries[i].Node)
		}
	}()
	evaluate := func(start, end int) error {
		for i := start; i < end; i++ {
			if e := &entries[i]; e.kind == call && lastUse[i] >= end {
				temporary := new(Node)
				if temporary.evaluate(p.dev, e.Node); temporary.Err != nil {
					return temporary.Err
				}
				e.Node, live = temporary, append(live, i)
			}
		}
		live = slices.DeleteFunc(live, func(i int) bool {
			if lastUse[i] < end {
				entries[i].Free()
			}
			return lastUse[i] < end
		})
		return nil
	}
	// A stretch ends short of the budget, so that its own plan, with a destination, does not spill again.
	limit, start := cost{budget.bytes - 1024, budget.calls - 1}, 0
	count := func(e entry) {
		spent.add(e.Node, call)
		for _, arg := range e.args[:e.arity] {
			if in := entries[arg]; in.kind != call && counted[arg] != start+1 {
				counted[arg] = start + 1
				spent.add(in.Node, in.kind)
			}
		}
	}
	for i := range entries {
		e := &entries[i]
		if e.kind != call {
			continue
		}
		if count(*e); spent.exceeds(limit) {
			if err := evaluate(start, i); err != nil {
				return err
			}
			start, spent = i, cost{}
			count(*e)
		}
		copied := *e.Node
		for k, arg := range e.args[:e.arity] {
			copied.inputs[k] = entries[arg].Node
		}
		e.Node = &copied
	}
	roots := make([]*Node, len(p.roots))
	for k, root := range p.roots {
		roots[k] = entries[root].Node
	}
	p.resetGraph()
	p.collect(roots)
	return nil
}
