package opt

import (
	"math"

	"github.com/gander-gpu/gander/internal/ir"
)

// together stands for the depth at which threads meet again, if they have not parted.
const together = math.MaxInt

// company follows, through a kernel, whether all threads of a group are still together.
type company struct {
	lanes  *Lanes
	live   []bool
	depths map[*ir.Value]int
	// meet is the depth of the construct at whose end all are together again, or 0 if some have exited.
	meet    int
	partial bool // some threads wait without the rest
}

// waitsTogether reports whether each wait of a kernel is reached by all threads of a group, or by none.
func waitsTogether(f *ir.Func) bool {
	c := company{lanes: AnalyzeLanes(f, amongItems), live: f.Live(), depths: map[*ir.Value]int{}, meet: together}
	c.region(f.Body, 1)
	return !c.partial
}

func (c *company) region(body ir.Region, depth int) {
	for _, v := range body {
		switch {
		case !c.live[v.ID]:
		case v.Op.IsConstruct():
			c.construct(v, depth)
		case c.meet == together:
		case v.Op.IsSync():
			c.partial = true
		case v.Op == ir.Break:
			c.meet = min(c.meet, c.depths[v.Target])
		case v.Op == ir.Exit:
			c.meet = 0
		}
	}
}

func (c *company) construct(v *ir.Value, depth int) {
	c.depths[v] = depth
	if v.Op == ir.If && !c.lanes.Of(v.Args[0]).Uniform() {
		c.meet = min(c.meet, depth)
	}
	before := c.meet
	c.region(v.Body, depth+1)
	switch after := c.meet; {
	case v.Op == ir.If:
		c.meet = before
		c.region(v.Else, depth+1)
		c.meet = min(c.meet, after)
	case v.Op == ir.Loop && after != before: // those who left are missing from all of the next round
		c.region(v.Body, depth+1)
	}
	if c.meet >= depth {
		c.meet = together
	}
}

// awaitsGroups reports whether a kernel polls: whether it has a loop that only reads, and whose course
// depends on an atomic load of global memory.
func (a *Analysis) awaitsGroups() bool {
	if !a.f.Uses(ir.AtomicLoad) {
		return false
	}
	// With no lanes to tell apart, what varies is what depends on an atomic operation.
	lanes := AnalyzeLanes(a.f, func(v *ir.Value) (Variation, bool) { return Variation{}, v.Op == ir.Local })
	loads := func(v *ir.Value) bool { return v.Op == ir.AtomicLoad && a.origins.Space(v.Args[0])&Global != 0 }
	updates := func(v *ir.Value) bool { return v.Op.IsAtomic() && v.Op.Writes() }
	return a.f.Body.Contains(func(v *ir.Value) bool {
		return v.Op == ir.Loop && v.Body.Contains(loads) && !v.Body.Contains(updates) && v.Body.Contains(lanes.Divergent)
	})
}
