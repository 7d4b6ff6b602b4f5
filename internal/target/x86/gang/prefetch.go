package gang

import (
	"math"

	"github.com/gander-gpu/gander/internal/ir"
)

// How many bytes ahead to fetch, to cover the latency of memory and of an outer cache at one core's bandwidth.
const (
	fromMemory = 6 << 10
	fromCache  = 2 << 10
)

// inRuns reports whether a kernel runs by groups, each of which is a run of one row.
func inRuns(kernel *ir.Func, p Plan) bool {
	return p.Layout == Groups && kernel.Group[2] == kernel.GroupSize()
}

// storeLead gives [Func.StoreLead]. Only in runs has it been seen to help: plain maps lose by it.
func storeLead(kernel *ir.Func, p Plan) int {
	if inRuns(kernel, p) {
		return fromMemory
	}
	return 0
}

// leads gives the kernel's own loads for [Func.Leads]. It leaves out those in loops, which mostly cross
// rows, unless groups are runs of one row: their gangs take turns through a stretch of memory.
func leads(kernel *ir.Func, p Plan) map[*ir.Value]int {
	runs := inRuns(kernel, p)
	if p.Layout == Groups && !runs {
		return nil
	}
	type element struct{ array, index *ir.Value }
	loads := map[element][]*ir.Value{} // those of one element are a constant apart
	var visit func(body ir.Region)
	visit = func(body ir.Region) {
		for _, v := range body {
			if v.Op == ir.Load {
				if p, _ := v.Args[0].Address(); p.Op == ir.Index && p.Object().Op == ir.Arg {
					e := element{p.Args[0], p.Args[1]}
					loads[e] = append(loads[e], v)
				}
			} else if v.Op != ir.Loop || runs {
				visit(v.Body)
				visit(v.Else)
			}
		}
	}
	visit(kernel.Body)

	// A stencil passes over an array several times, and only the foremost passes reach memory.
	overtaken := map[element]bool{}
	for e := range loads {
		for _, centre := range e.index.Args {
			if e.index.Op == ir.Add {
				overtaken[element{e.array, centre}] = true
			}
		}
	}
	lead := map[*ir.Value]int{}
	for e, all := range loads {
		for _, v := range all {
			switch {
			case overtaken[e]:
			case e.index.Op == ir.Sub && loads[element{e.array, e.index.Args[0]}] != nil:
				lead[v] = fromCache
			default:
				lead[v] = fromMemory + reach(all)
			}
		}
	}
	return lead
}

// maxReach is the most bytes between loads that count as parts of one tile.
const maxReach = 256 << 10

// reach gives the bytes from the first to the last of the loads of one element. The lead of a tile must
// begin past its end, or else its first loads would fetch only what its last ones are loading already.
func reach(loads []*ir.Value) int {
	first, last := int64(math.MaxInt64), int64(math.MinInt64)
	for _, v := range loads {
		_, offset := v.Args[0].Address()
		first, last = min(first, offset), max(last, offset)
	}
	if last-first > maxReach {
		return 0
	}
	return int(last - first)
}
