package intrinsic

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"
)

// In all atomic operations T's underlying type is one of Go's integer or float types. No constraint
// says so, because a caller whose own constraint also admits small floats could not satisfy it.

// AtomicLoad returns *p, and acquires.
func AtomicLoad[T any](p *T) T {
	switch unsafe.Sizeof(*p) {
	case 4:
		return pun[T](atomic.LoadUint32((*uint32)(unsafe.Pointer(p))))
	case 8:
		return pun[T](atomic.LoadUint64((*uint64)(unsafe.Pointer(p))))
	}
	defer lockNarrow(unsafe.Pointer(p)).Unlock()
	return *p
}

// AtomicStore sets *p to v, and releases.
func AtomicStore[T any](p *T, v T) { AtomicSwap(p, v) }

// AtomicLoadRelaxed is AtomicLoad that orders nothing.
func AtomicLoadRelaxed[T any](p *T) T { return AtomicLoad(p) }

// AtomicStoreRelaxed is AtomicStore that orders nothing.
func AtomicStoreRelaxed[T any](p *T, v T) { AtomicStore(p, v) }

// AtomicSwap sets *p to v and returns the old value. It acquires and releases.
func AtomicSwap[T any](p *T, v T) T { return atomicUpdate(p, func(T) T { return v }) }

// AtomicCompareAndSwap sets *p to v if it has the bits of old, and returns the value found. It
// acquires and releases.
func AtomicCompareAndSwap[T any](p *T, old, v T) T {
	return atomicUpdate(p, func(found T) T {
		if widen(found) == widen(old) {
			return v
		}
		return found
	})
}

// AtomicAdd adds v to *p and returns the old value. It is relaxed, as are those below.
func AtomicAdd[T any](p *T, v T) T { return atomicArith(p, v, atomicSum) }

// AtomicMin sets *p to Go's min(*p, v) and returns the old value.
func AtomicMin[T any](p *T, v T) T { return atomicArith(p, v, atomicLeast) }

// AtomicMax sets *p to Go's max(*p, v) and returns the old value.
func AtomicMax[T any](p *T, v T) T { return atomicArith(p, v, atomicGreatest) }

// AtomicAnd sets the integer *p to *p & v and returns the old value.
func AtomicAnd[T any](p *T, v T) T {
	return atomicUpdate(p, func(old T) T { return narrow[T](widen(old) & widen(v)) })
}

// AtomicOr sets the integer *p to *p | v and returns the old value.
func AtomicOr[T any](p *T, v T) T {
	return atomicUpdate(p, func(old T) T { return narrow[T](widen(old) | widen(v)) })
}

// AtomicXor sets the integer *p to *p ^ v and returns the old value.
func AtomicXor[T any](p *T, v T) T {
	return atomicUpdate(p, func(old T) T { return narrow[T](widen(old) ^ widen(v)) })
}

// AtomicAddF16 is AtomicAdd for the bits of a float16. A target without the instruction compiles
// this body. Rounding a sum to float32 first is harmless, as that has over twice the precision.
func AtomicAddF16(p *uint16, v uint16) uint16 {
	return AtomicUpdate16(p, func(old uint16) uint16 { return F32ToF16(F16ToF32(old) + F16ToF32(v)) })
}

// AtomicAddBF16 is AtomicAdd for the bits of a bfloat16. A target without the instruction compiles
// this body.
func AtomicAddBF16(p *uint16, v uint16) uint16 {
	return AtomicUpdate16(p, func(old uint16) uint16 {
		return F32ToBF16(pun[float32](uint32(old)<<16) + pun[float32](uint32(v)<<16))
	})
}

// AtomicUpdate16 sets *p to f(*p) and returns the old value. Every target compiles this body.
func AtomicUpdate16(p *uint16, f func(uint16) uint16) uint16 {
	old := AtomicLoad(p)
	for {
		found := AtomicCompareAndSwap(p, old, f(old))
		if found == old {
			return old
		}
		old = found
	}
}

var fences atomic.Uint32

// Fence orders all of the item's earlier accesses before its later ones, for the whole device.
func Fence() { fences.Add(1) }

// atomicUpdate sets *p to f(*p) and returns the old value.
func atomicUpdate[T any](p *T, f func(T) T) T {
	switch unsafe.Sizeof(*p) {
	case 4:
		for {
			old := AtomicLoad(p)
			if atomic.CompareAndSwapUint32((*uint32)(unsafe.Pointer(p)), pun[uint32](old), pun[uint32](f(old))) {
				return old
			}
		}
	case 8:
		for {
			old := AtomicLoad(p)
			if atomic.CompareAndSwapUint64((*uint64)(unsafe.Pointer(p)), pun[uint64](old), pun[uint64](f(old))) {
				return old
			}
		}
	}
	defer lockNarrow(unsafe.Pointer(p)).Unlock()
	old := *p
	*p = f(old)
	return old
}

// narrowLocks guard 8- and 16-bit atomics. Swapping the whole word instead would race with plain
// accesses to its other bytes.
var narrowLocks [64]sync.Mutex

func lockNarrow(p unsafe.Pointer) *sync.Mutex {
	mu := &narrowLocks[uintptr(p)/2%uintptr(len(narrowLocks))]
	mu.Lock()
	return mu
}

type atomicOp int

const (
	atomicSum atomicOp = iota
	atomicLeast
	atomicGreatest
)

func atomicArith[T any](p *T, v T, op atomicOp) T {
	kind := reflect.TypeFor[T]().Kind()
	return atomicUpdate(p, func(old T) T {
		// At the top of 64 bits, an integer of any width wraps and compares as it does in its own.
		shift := 64 - 8*unsafe.Sizeof(v)
		a, b := widen(old)<<shift, widen(v)<<shift
		switch kind {
		case reflect.Float32:
			return pun[T](applyAtomicOp(op, pun[float32](old), pun[float32](v)))
		case reflect.Float64:
			return pun[T](applyAtomicOp(op, pun[float64](old), pun[float64](v)))
		case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
			return narrow[T](uint64(applyAtomicOp(op, int64(a), int64(b))) >> shift)
		}
		return narrow[T](applyAtomicOp(op, a, b) >> shift)
	})
}

func applyAtomicOp[T int64 | uint64 | float32 | float64](op atomicOp, a, b T) T {
	switch op {
	case atomicLeast:
		return min(a, b)
	case atomicGreatest:
		return max(a, b)
	}
	return a + b
}

// pun reads the bits of x as a To, which has the same size.
func pun[To, From any](x From) To { return *(*To)(unsafe.Pointer(&x)) }

// widen returns the bits of x, zero-extended.
func widen[T any](x T) uint64 {
	switch unsafe.Sizeof(x) {
	case 1:
		return uint64(pun[uint8](x))
	case 2:
		return uint64(pun[uint16](x))
	case 4:
		return uint64(pun[uint32](x))
	}
	return pun[uint64](x)
}

// narrow returns the T that has the low bits of x.
func narrow[T any](x uint64) (v T) {
	switch unsafe.Sizeof(v) {
	case 1:
		return pun[T](uint8(x))
	case 2:
		return pun[T](uint16(x))
	case 4:
		return pun[T](uint32(x))
	}
	return pun[T](x)
}
