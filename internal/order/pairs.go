package order

import (
	"cmp"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/fuse"
)

// Pairs is keys with their values, in two contiguous arrays of one shape. Keys alone have values of type [None].
type Pairs[K, V any] struct {
	Keys   *fuse.Of[K]
	Values *fuse.Of[V]
}

// None is a value that takes neither memory nor time.
type None = struct{}

// The operands and the bands of a sort's plan.
const (
	keyOperand, valueOperand = 0, 1
	rowBand, columnBand      = 0, 1
)

func newPairs[K, V any](dev *gander.Device, shape ...int) (Pairs[K, V], error) {
	keys, keysErr := newArray[K](dev, shape...)
	values, valuesErr := newArray[V](dev, shape...)
	return Pairs[K, V]{keys, values}, cmp.Or(keysErr, valuesErr)
}

func newArray[T any](dev *gander.Device, shape ...int) (*fuse.Of[T], error) {
	a := new(fuse.Of[T])
	fuse.SetArray[T](fuse.Blank(a), dev, shape)
	return a, fuse.NodeOf(a).Err
}

func (s Pairs[K, V]) free() {
	fuse.NodeOf(s.Keys).Free()
	fuse.NodeOf(s.Values).Free()
}

// stage gives arrays that hold a plan's pairs: each operand itself if it lies in the plan's order, and
// else that of room, to which the caller must copy it.
func stage[K, V any](p *fuse.Plan, room Pairs[K, V]) (staged Pairs[K, V], which copies) {
	staged.Keys, which.keys = inPlaceOr(p.Dense(keyOperand), room.Keys)
	staged.Values, which.values = inPlaceOr(p.Dense(valueOperand), room.Values)
	return staged, which
}

func inPlaceOr[T any](dense *fuse.Node, room *fuse.Of[T]) (_ *fuse.Of[T], copies int) {
	if dense == nil {
		return room, min(1, int(unsafe.Sizeof(*new(T))))
	}
	a := new(fuse.Of[T])
	*fuse.Blank(a) = *dense
	return a, 0
}

// copies has a 1 for what must be copied. A kernel takes it as constants.
type copies struct{ keys, values int }

func copying(keys, values int) copies { return copies{keys, values} }

// pair has its value first, as Go pads a struct that ends in an empty field.
type pair[K, V any] struct {
	value V
	key   K
}

func pairSize[K, V any]() int { return max(1, int(unsafe.Sizeof(pair[K, V]{}))) }

// pairs is [Pairs] as a kernel sees it.
type pairs[K, V any] struct {
	Keys   []K
	Values []V
}

//gander:unchecked
func (s pairs[K, V]) at(i int) pair[K, V] { return pair[K, V]{s.Values[i], s.Keys[i]} }

//gander:unchecked
func (s pairs[K, V]) set(i int, p pair[K, V]) { s.Keys[i], s.Values[i] = p.key, p.value }

//gander:unchecked
func (s pairs[K, V]) from(i int) pairs[K, V] { return pairs[K, V]{s.Keys[i:], s.Values[i:]} }
