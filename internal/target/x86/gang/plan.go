package gang

import (
	"math/bits"
	"slices"

	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/ir"
)

// Layout says what the units of a kernel's work are. They form a grid of three dimensions.
type Layout int32

// The layouts. Only a kernel that cannot tell its groups apart has one of the first two.
const (
	Rows   Layout = iota // a unit is a gang's worth of one row
	Planes               // a unit is a gang's worth of one plane, for rows too short to fill gangs
	Groups               // a unit is a group
)

// Plan is how a kernel's items become lanes.
type Plan struct {
	Layout Layout
	Lanes  int32 // in a gang: 1, or a power of two from one vector of 4-byte lanes up to 32
	Gangs  int32 // that take turns, each with a frame of its own; 1 unless the kernel has barriers
	Waits  bool  // a group may wait for an earlier one, so workers should take one at a time
}

// Call is the work of one call of a scheduled function: Count units in row-major order.
type Call struct {
	First, Units [3]int64
	Count        int64
	SharedBytes  int64 // the memory must reach to the next multiple of SharedStep
	// Both start at zero. They count the groups whose memory has been cleared and the gangs that have ended.
	Cleared, Ended int64
}

// SharedStep is the most bytes of shared memory that are cleared at a time.
const SharedStep = 8 * ir.SubgroupSize

// Units gives the shape of the grid of units for a launch.
func (p Plan) Units(extent, groups [3]int) [3]int64 {
	lanes := int(p.Lanes)
	switch p.Layout {
	case Rows:
		groups = [3]int{extent[0], extent[1], ceil.Div(extent[2], lanes)}
	case Planes:
		groups = [3]int{extent[0], 1, ceil.Div(extent[1]*extent[2], lanes)}
	}
	return [3]int64{int64(groups[0]), int64(groups[1]), int64(groups[2])}
}

// Machine describes the vector registers.
type Machine struct{ Registers, VectorBytes int }

// Plans gives the way to run a kernel, and after it one for short rows if they are likely.
func Plans(kernel *ir.Func, m Machine) []Plan {
	least, lanes := m.VectorBytes/4, ir.SubgroupSize
	subgroups := kernel.Uses(ir.Ballot, ir.Shuffle)
	grouped := subgroups || kernel.Uses(ir.GroupID, ir.LocalID, ir.LocalIndex, ir.SharedBase, ir.Barrier)
	switch {
	case subgroups:
	case takesLocks(kernel), !grouped && polls(kernel), grouped && kernel.GroupSize() == 1:
		lanes = 1 // an item may wait for its neighbour, or has none
	default:
		if row := kernel.Group[2]; grouped && row >= shortRow {
			lanes = min(lanes, max(least, 1<<bits.Len(uint(row-1))))
		}
		lanes = min(lanes, least*vectors(kernel, m))
	}
	p := Plan{Layout: Rows, Lanes: int32(lanes), Gangs: 1}
	switch {
	case grouped:
		p.Layout, p.Waits = Groups, polls(kernel)
		if kernel.Uses(ir.Barrier) {
			p.Gangs = int32(tile(kernel, lanes).gangs)
		}
	case kernel.Group[1] > 1 && kernel.Group[2] < lanes:
		short := p
		short.Layout = Planes
		return []Plan{p, short}
	}
	return []Plan{p}
}

// shortRow is the length below which a row of a group does not get gangs of its own.
const shortRow = 4

// tiling is how gangs cover a group.
type tiling struct {
	gangs  int
	perRow int // zero if a gang is any run of consecutive items, across rows
}

func tile(kernel *ir.Func, lanes int) tiling {
	size, row := kernel.GroupSize(), kernel.Group[2]
	if row == size || row%lanes == 0 || row >= shortRow && !kernel.Uses(ir.Ballot, ir.Shuffle) {
		return tiling{size / row * ceil.Div(row, lanes), ceil.Div(row, lanes)}
	}
	return tiling{gangs: ceil.Div(size, lanes)}
}

func ordered(v *ir.Value, ops ...ir.Op) bool {
	return v.Flags&ir.Relaxed == 0 && slices.Contains(ops, v.Op)
}

// repeats reports whether v is a loop that holds one of the operations, in a form that orders others.
func repeats(v *ir.Value, ops ...ir.Op) bool {
	return v.Op == ir.Loop && v.Body.Contains(func(v *ir.Value) bool { return ordered(v, ops...) })
}

// polls reports whether the kernel may spin until another item writes, rather than to retry an update.
func polls(kernel *ir.Func) bool {
	return kernel.Body.Contains(func(v *ir.Value) bool { return repeats(v, ir.AtomicLoad) && !repeats(v, ir.AtomicCAS) })
}

// takesLocks reports whether the kernel may spin for a lock and release it after the loop. A lane that
// got the lock would then wait for its neighbours to leave the loop, and they for the lock.
func takesLocks(kernel *ir.Func) bool {
	spun := false
	var releases func(body ir.Region) bool
	releases = func(body ir.Region) bool {
		for _, v := range body {
			if spun && ordered(v, ir.AtomicStore, ir.AtomicSwap, ir.AtomicCAS) || releases(v.Body) || releases(v.Else) {
				return true
			}
			spun = spun || repeats(v, ir.AtomicSwap, ir.AtomicCAS)
		}
		return false
	}
	return releases(kernel.Body)
}
