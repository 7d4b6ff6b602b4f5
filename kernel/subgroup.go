package kernel

import (
	"math/bits"

	"github.com/gander-gpu/gander/internal/intrinsic"
)

// SubgroupSize is the number of lanes in a subgroup, on every device.
const SubgroupSize = 32

const (
	laneBits = 5
	lastLane = SubgroupSize - 1
	allLanes = 1<<SubgroupSize - 1
)

// Lane returns the item's position in its subgroup: Local() % SubgroupSize.
func (t Thread) Lane() int { return t.Local() & lastLane }

// Subgroup returns the position of the item's subgroup in its group: Local() / SubgroupSize.
func (t Thread) Subgroup() int { return t.Local() >> laneBits }

// Ballot returns a mask in which bit i is set if lane i of the subgroup is live and its p is true.
func (t Thread) Ballot(p bool) uint32 { return intrinsic.Ballot(t.item, p) }

// Any reports whether p is true in some live lane of the subgroup.
func (t Thread) Any(p bool) bool { return t.Ballot(p) != 0 }

// All reports whether p is true in every live lane of the subgroup.
func (t Thread) All(p bool) bool { return t.Ballot(!p) == 0 }

// Shuffle returns the v of the given lane of the subgroup. If that lane is not live, or is outside 0
// to 31, it returns the caller's own v. T may be any type without pointers.
func Shuffle[T any](t Thread, v T, lane int) T {
	if uint(lane) >= SubgroupSize {
		lane = t.Lane()
	}
	return intrinsic.Shuffle(t.item, v, lane)
}

// ShuffleUp is [Shuffle] from lane Lane()-delta: values move to higher lanes.
func ShuffleUp[T any](t Thread, v T, delta int) T { return Shuffle(t, v, t.Lane()-delta) }

// ShuffleDown is [Shuffle] from lane Lane()+delta: values move to lower lanes.
func ShuffleDown[T any](t Thread, v T, delta int) T { return Shuffle(t, v, t.Lane()+delta) }

// ShuffleXor is [Shuffle] from lane Lane()^mask.
func ShuffleXor[T any](t Thread, v T, mask int) T { return Shuffle(t, v, t.Lane()^mask) }

// SubgroupReduce combines the v of all live lanes of the subgroup, and returns the result to each.
//
// T may be any type without pointers. The operator must be associative but need not be commutative:
// operands stay in lane order. How they are bracketed depends only on which lanes are live, so a
// float sum has the same bits on every device.
func SubgroupReduce[T any](t Thread, v T, op func(a, b T) T) T {
	return reduceLanes(t, t.Ballot(true), v, op)
}

// SubgroupScan combines the v of the live lanes of the subgroup up to and including the caller's.
// The rules of [SubgroupReduce] apply.
func SubgroupScan[T any](t Thread, v T, op func(a, b T) T) T {
	return scanLanes(t, t.Ballot(true), v, op)
}

// reduceLanes keeps in each lane the total of its block.
func reduceLanes[T any](t Thread, live uint32, v T, op func(a, b T) T) T {
	return mergeBlocks(t, live, v, func(own, other T, upper bool) T {
		if upper {
			own, other = other, own
		}
		return op(own, other)
	})
}

// scanLanes keeps in each lane the total of its block up to that lane (Sklansky's scan).
func scanLanes[T any](t Thread, live uint32, v T, op func(a, b T) T) T {
	return mergeBlocks(t, live, v, func(own, other T, upper bool) T {
		if upper {
			return op(other, own)
		}
		return own
	})
}

// mergeBlocks joins aligned blocks of 1, 2, 4, 8 and 16 lanes in pairs. At each step a lane merges its
// value with that of the last live lane of the other block, if there is one; upper tells which of the
// two blocks is the lane's own.
func mergeBlocks[T any](t Thread, live uint32, v T, merge func(own, other T, upper bool) T) T {
	lane := t.Lane()
	if live == allLanes { // the same steps, with nothing to search for
		for step := range laneBits {
			width := 1 << step
			other := intrinsic.Shuffle(t.item, v, (lane^width)|(width-1))
			v = merge(v, other, lane&width != 0)
		}
		return v
	}
	for step := range laneBits {
		width := 1 << step
		block := live & (lanesBelow(width) << ((lane ^ width) &^ (width - 1)))
		other := intrinsic.Shuffle(t.item, v, highest(block))
		if block != 0 {
			v = merge(v, other, lane&width != 0)
		}
	}
	return v
}

// lanesBelow returns the mask of lanes 0 to n-1, for n up to 31.
func lanesBelow(n int) uint32 { return 1<<(n&lastLane) - 1 }

// highest returns the last lane of a mask, or -1.
func highest(mask uint32) int { return bits.Len32(mask) - 1 }
