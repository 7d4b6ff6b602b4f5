package intrinsic

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/simt"
)

// An Item stands for the running work item. On the host a *Item is a *simt.Item; the type is opaque
// so that kernels type-check without that package.
type Item struct{ _ byte }

// NewItem returns the Item through which Go code acts as it.
func NewItem(it *simt.Item) *Item { return (*Item)(unsafe.Pointer(it)) }

func host(it *Item) *simt.Item { return (*simt.Item)(unsafe.Pointer(it)) }

// Index returns the item's position in the range. Here and below, axis is a constant from 0 to 2.
// Axis 2 is the innermost, and lower ranks are padded with leading axes of size 1.
func Index(it *Item, axis int) int { return host(it).Index[axis] }

// Local returns the item's position in its group.
func Local(it *Item, axis int) int { return host(it).Local[axis] }

// Group returns the position of the item's group among the groups.
func Group(it *Item, axis int) int { return host(it).Group[axis] }

// Extent returns the size of the range.
func Extent(it *Item, axis int) int { return host(it).Grid.Extent[axis] }

// GroupExtent returns the size of a whole group.
func GroupExtent(it *Item, axis int) int { return host(it).Grid.Group[axis] }

// LocalIndex returns the item's row-major position in its group. A subgroup is 32 consecutive values.
func LocalIndex(it *Item) int { return host(it).LocalIndex }

// Barrier waits for all live items of the group, and orders their accesses to memory.
func Barrier(it *Item) { host(it).Barrier(simt.Site()) }

// QuitIfPanicked ends the item if one of its launch has panicked.
func QuitIfPanicked(it *Item) { host(it).QuitIfPanicked() }

// AllLive may return true, to all of them, if every item of a whole group reaches the call. False is always right.
func AllLive(*Item) bool { return false }

// Ballot waits for all live lanes of the subgroup, and returns those whose p is true, a bit a lane.
func Ballot(it *Item, p bool) uint32 { return host(it).Ballot(simt.Site(), p) }

// Shuffle waits for all live lanes of the subgroup, and returns the v of lane&31, or the caller's
// own if that lane is not live. T holds no pointers.
func Shuffle[T any](it *Item, v T, lane int) T { return simt.Shuffle(host(it), simt.Site(), v, lane) }

// Shared returns the group's block of n elements for this call path. It starts zeroed.
func Shared[T any](it *Item, n int) []T { return simt.Shared[T](host(it), simt.Site(), n) }

// Scratch is like Shared, but the whole kernel has one block for each T and n, so it may be called
// in a loop. The block starts zeroed, even in an unchecked kernel, unless each [AllLive] there is true.
func Scratch[T any](it *Item, n int) []T { return simt.Shared[T](host(it), uintptr(n), n) }

// Print adds text to the launch's output. It exists on the host only.
func Print(it *Item, text string) { host(it).Print(text) }
