// Package kernel is what a kernel uses to find its place in a launch and to work with other items.
//
// A kernel is a Go function whose first parameter is a [Thread]. A launch calls it once for each
// work item of a range:
//
//	func saxpy(t kernel.Thread, a float32, x, y []float32) {
//		i := t.Index()
//		y[i] += a * x[i]
//	}
//
// # Groups and subgroups
//
// The range is cut into groups of up to 1024 items, which have [Shared] memory and meet at
// [Thread.Barrier]. Each run of 32 items in a group is a subgroup, whose lanes exchange values
// directly with [Shuffle] and [Thread.Ballot].
//
// An item is live until it returns or panics; items past the end of the range never are. An
// operation on a group or a subgroup involves its live items only, so a kernel may return early.
// All of them must reach the same call. A kernel whose items wait at different calls is wrong: it
// never hangs, and the go device reports it.
//
// # Memory order
//
// A barrier orders the accesses of a group's items, to all memory. Between groups, [AtomicLoad]
// acquires, [AtomicStore] releases, and [AtomicSwap] and [AtomicCompareAndSwap] do both. The
// relaxed, arithmetic and bitwise atomics order nothing but themselves; add a [Fence] where they must.
package kernel
