package opt

import "github.com/gander-gpu/gander/internal/ir"

// Abilities is the table of what a target can do.
type Abilities struct {
	// Threads says that the hardware starts whole groups of threads. The passes then map items to
	// threads: they leave only GroupID and LocalIndex, as I32, stop the threads past the range, zero
	// shared memory, and join adjacent accesses into vectors. Without it, the back end runs exactly
	// the items of the range, gives each coordinate in the type asked for, and zeroes shared memory.
	Threads bool
	// Vectorizes says, of a target with Threads, that its compiler makes vectors of neighbouring threads.
	// The passes then leave a thread's own work scalar, and LocalID in a kernel whose items never wait.
	Vectorizes bool
	// StrictBarriers says, of a target with Threads, that a barrier, vote or shuffle must be reached by
	// every thread of a group, even by those whose items have ended. Unless it also has Subgroups, the
	// passes leave no vote or shuffle. They may use [MaxExchange] bytes of ir.ExchangeMemory.
	StrictBarriers, Subgroups bool
	// Lockstep says that threads which leave for the end of the kernel may get there only with their
	// neighbours. An item then says at once that it has panicked, if others may ask.
	Lockstep bool
	// NoHostAtomics says that an atomic on the host's memory may fault, so a plain store signals a panic.
	NoHostAtomics bool
	// MaxGroups limits the groups of a launch on each axis, for a target with Threads.
	MaxGroups [3]int
	// BusyItems is how many items keep a target with Threads busy. In larger ranges a thread may run several.
	BusyItems int64
	// LookupCost, if not zero, is how many instructions cost as much as a look-up in a small table.
	LookupCost int
	// Has reports whether the target has an arithmetic or atomic instruction, exactly as package ir
	// defines it; space is that of an atomic's address. The passes can do without those in
	// ir.Intrinsics from Min32 on, ToInt unless Fast, ToFloatU, Rem, RemU, FDiv and Sqrt of an F32, and
	// every atomic but AtomicLoad, AtomicStore and AtomicCAS on 4 and 8 bytes.
	// They never leave an atomic on an item's own memory, a division by a constant, or a Load or Store
	// of a Bool.
	Has func(v *ir.Value, space Space) bool
	// Optional lists those that the target has of LoadMatrices, MultiplyF16, MultiplyBF16 and CopyAsync.
	Optional []ir.Op
	// FlushesAtomicAdd says that AtomicAdd of an F32 in global memory takes subnormals for zero.
	FlushesAtomicAdd bool
}

// wide reports whether a thread gains by doing several items' or rounds' work at once.
func (a *Abilities) wide() bool { return a.Threads && !a.Vectorizes }
