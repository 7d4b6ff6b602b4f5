package kernel

import (
	"math/bits"

	"github.com/gander-gpu/gander/internal/intrinsic"
)

// maxSubgroups is the number of subgroups in the largest group.
const maxSubgroups = 32

// Barrier waits until all live items of the group have reached it. What they wrote before it, each
// of them can read after it.
func (t Thread) Barrier() { intrinsic.Barrier(t.item) }

// QuitIfPanicked ends the item if one of its launch has panicked. A loop that waits for another group
// calls it in each round, as that group may never answer. In a kernel that cannot panic it costs nothing.
func (t Thread) QuitIfPanicked() { intrinsic.QuitIfPanicked(t.item) }

// Shared returns n zeroed elements of fast memory that the items of a group share.
//
// Each call in the kernel has its own memory, and so has each call of a function that calls Shared.
// It cannot be called in a loop. The length is a constant, or is computed from the launch's arguments
// and sizes, such as [Thread.GroupSize]. T may be any type without pointers.
func Shared[T any](t Thread, n int) []T { return intrinsic.Shared[T](t.item, n) }

// GroupReduce combines the v of all live items of the group, and returns the result to each. Like a
// barrier, it must be reached by all of them.
//
// T may be any type without pointers. The operator must be associative but need not be commutative:
// operands stay in the order of [Thread.Local]. How they are bracketed depends only on which items
// are live, so a float sum has the same bits on every device.
func GroupReduce[T any](t Thread, v T, op func(a, b T) T) T {
	live := t.Ballot(true)
	total, _ := combineSubgroups(t, live, reduceLanes(t, live, v, op), allLanes, op)
	return total
}

// GroupScan combines the v of the live items of the group up to and including the caller's. The
// rules of [GroupReduce] apply.
func GroupScan[T any](t Thread, v T, op func(a, b T) T) T {
	live := t.Ballot(true)
	v = scanLanes(t, live, v, op)
	if carry, ok := combineSubgroups(t, live, v, lanesBelow(t.Subgroup()), op); ok {
		v = op(carry, v)
	}
	return v
}

// GroupScanExclusive combines init and the v of the live items of the group before the caller's, so
// the first gets init. The rules of [GroupReduce] apply.
func GroupScanExclusive[T any](t Thread, v, init T, op func(a, b T) T) T {
	live := t.Ballot(true)
	v = scanLanes(t, live, v, op)
	earlier := live & lanesBelow(t.Lane())
	previous := intrinsic.Shuffle(t.item, v, highest(earlier))
	result := init
	if carry, ok := combineSubgroups(t, live, v, lanesBelow(t.Subgroup()), op); ok {
		result = op(result, carry)
	}
	if earlier != 0 {
		result = op(result, previous)
	}
	return result
}

// combineSubgroups takes each subgroup's total from the v of its last live lane, and combines, left
// to right, those of the subgroups in wanted, a mask of low bits. It reports whether any of them is live.
func combineSubgroups[T any](t Thread, live uint32, v T, wanted uint32, op func(a, b T) T) (total T, ok bool) {
	totals := intrinsic.Scratch[T](t.item, maxSubgroups)
	// A dead subgroup cannot say that it is absent, so the live ones set a bit, and clear it afterwards.
	// Toggling lets the next call's setting overtake this call's clearing, which saves a barrier.
	// None of that is needed where the compiler knows that all are live.
	present := &intrinsic.Scratch[uint32](t.item, 1)[0]
	own := t.Subgroup() & (maxSubgroups - 1)
	leads, counts := live>>t.Lane() == 1, !intrinsic.AllLive(t.item)
	if leads {
		totals[own] = v
		if counts {
			AtomicXor(present, 1<<own)
		}
	}
	t.Barrier()

	first, rest := 0, wanted
	if counts {
		wanted &= *present
		first, rest = bits.TrailingZeros32(wanted), wanted&(wanted-1)
	}
	total = totals[first&(maxSubgroups-1)]
	for s := 1; s < parts(t.GroupSize(), SubgroupSize); s++ {
		next := totals[s&(maxSubgroups-1)]
		if rest&(1<<s) != 0 {
			total = op(total, next)
		}
	}

	t.Barrier()
	if leads && counts {
		AtomicXor(present, 1<<own)
	}
	return total, wanted != 0
}
