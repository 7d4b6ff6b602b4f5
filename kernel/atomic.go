package kernel

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/intrinsic"
	"github.com/gander-gpu/gander/num"
)

// Atomic holds the types that have atomic operations, in global and in shared memory.
type Atomic interface {
	num.Integer | num.Float | num.Float16 | num.BFloat16
}

// AtomicLoad returns *p. It acquires: if it reads what a releasing operation wrote, the caller also
// sees all that the writer wrote before.
func AtomicLoad[T Atomic](p *T) T {
	switch unsafe.Sizeof(*p) {
	case 2: // a small float is a struct, which the intrinsics do not take
		return pun[T](intrinsic.AtomicLoad(punPointer[uint16](p)))
	default:
		return intrinsic.AtomicLoad(p)
	}
}

// AtomicStore sets *p to v. It releases.
func AtomicStore[T Atomic](p *T, v T) {
	switch unsafe.Sizeof(v) {
	case 2:
		intrinsic.AtomicStore(punPointer[uint16](p), pun[uint16](v))
	default:
		intrinsic.AtomicStore(p, v)
	}
}

// AtomicLoadRelaxed is an [AtomicLoad] that orders no other access, and is quicker on a GPU. It suits
// a word that holds both a message and the sign that it has come.
func AtomicLoadRelaxed[T num.Integer](p *T) T { return intrinsic.AtomicLoadRelaxed(p) }

// AtomicStoreRelaxed is an [AtomicStore] that orders no other access, and so waits for none.
func AtomicStoreRelaxed[T num.Integer](p *T, v T) { intrinsic.AtomicStoreRelaxed(p, v) }

// AtomicSwap sets *p to v and returns the old value. It acquires and releases.
func AtomicSwap[T Atomic](p *T, v T) (old T) {
	switch unsafe.Sizeof(v) {
	case 2:
		return pun[T](intrinsic.AtomicSwap(punPointer[uint16](p), pun[uint16](v)))
	default:
		return intrinsic.AtomicSwap(p, v)
	}
}

// AtomicCompareAndSwap sets *p to v if it holds old, and reports whether it did. It compares bits, so
// a NaN matches itself and -0 does not match +0. It acquires and releases.
func AtomicCompareAndSwap[T Atomic](p *T, old, v T) (swapped bool) {
	switch unsafe.Sizeof(v) {
	case 1:
		return compareAndSwapAs[uint8](p, old, v)
	case 2:
		return compareAndSwapAs[uint16](p, old, v)
	case 4:
		return compareAndSwapAs[uint32](p, old, v)
	default:
		return compareAndSwapAs[uint64](p, old, v)
	}
}

func compareAndSwapAs[Bits num.Integer, T Atomic](p *T, old, v T) bool {
	return intrinsic.AtomicCompareAndSwap(punPointer[Bits](p), pun[Bits](old), pun[Bits](v)) == pun[Bits](old)
}

// AtomicAdd adds v to *p and returns the old value. Each float addition is correctly rounded and
// keeps subnormals, but their order is not fixed, so a sum may differ from run to run.
func AtomicAdd[T Atomic](p *T, v T) (old T) {
	switch half := any(v).(type) {
	case num.Float16:
		return pun[T](intrinsic.AtomicAddF16(punPointer[uint16](p), half.Bits()))
	case num.BFloat16:
		return pun[T](intrinsic.AtomicAddBF16(punPointer[uint16](p), half.Bits()))
	default:
		return intrinsic.AtomicAdd(p, v)
	}
}

// AtomicMin sets *p to min(*p, v) and returns the old value. As in Go, a NaN wins and -0 is below +0.
func AtomicMin[T Atomic](p *T, v T) (old T) {
	switch half := any(v).(type) {
	case num.Float16:
		return updateHalf(p, half.Min)
	case num.BFloat16:
		return updateHalf(p, half.Min)
	default:
		return intrinsic.AtomicMin(p, v)
	}
}

// AtomicMax sets *p to max(*p, v) and returns the old value. As in Go, a NaN wins and +0 is above -0.
func AtomicMax[T Atomic](p *T, v T) (old T) {
	switch half := any(v).(type) {
	case num.Float16:
		return updateHalf(p, half.Max)
	case num.BFloat16:
		return updateHalf(p, half.Max)
	default:
		return intrinsic.AtomicMax(p, v)
	}
}

// updateHalf sets *p, which is a Half, to f(*p) and returns the old value.
func updateHalf[T, Half Atomic](p *T, f func(Half) Half) T {
	update := func(old uint16) uint16 { return pun[uint16](f(pun[Half](old))) }
	return pun[T](intrinsic.AtomicUpdate16(punPointer[uint16](p), update))
}

// AtomicAnd sets *p to *p & v and returns the old value.
func AtomicAnd[T num.Integer](p *T, v T) (old T) { return intrinsic.AtomicAnd(p, v) }

// AtomicOr sets *p to *p | v and returns the old value.
func AtomicOr[T num.Integer](p *T, v T) (old T) { return intrinsic.AtomicOr(p, v) }

// AtomicXor sets *p to *p ^ v and returns the old value.
func AtomicXor[T num.Integer](p *T, v T) (old T) { return intrinsic.AtomicXor(p, v) }

// Fence orders all of the item's earlier accesses to memory before its later ones, as seen from the
// whole device. Before an atomic operation it makes that release, and after one, acquire.
func Fence() { intrinsic.Fence() }

// pun reads the bits of v as a To, which has the same size.
func pun[To, From Atomic](v From) To { return *punPointer[To](&v) }

func punPointer[To, From Atomic](p *From) *To { return (*To)(unsafe.Pointer(p)) }
