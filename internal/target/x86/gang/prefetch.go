package gang

import "github.com/gander-gpu/gander/internal/ir"

// How many bytes ahead to fetch, to cover the latency of memory and of an outer cache at one core's bandwidth.
const (
	fromMemory = 6 << 10
	fromCache  = 2 << 10
)

// leads gives the kernel's own loads for [Func.Leads]. It leaves out those in loops, which mostly cross
// rows, unless groups are runs of one row: their gangs take turns through a stretch of memory.
func leads(kernel *ir.Func, p Plan) map[*ir.Value]int {
	runs := p.Layout == Groups && kernel.Group[2] == kernel.GroupSize()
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
				lead[v] = fromMemory
			}
		}
	}
	return lead
}
