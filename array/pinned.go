package array

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
)

// Pinned is elements in the host's memory that a GPU transfers at full speed, while the program and
// other streams go on. Its transfers and [Pinned.Access] take effect in the order given.
// Making one is slow, so keep it. The garbage collector frees one that is dropped.
type Pinned[T any] struct {
	memory *core.Pinned
	n      int
}

var errNotPinned = errors.New("gander: the Pinned is nil, or did not come from NewPinned")

// NewPinned makes n zero elements for transfers to and from a device, on any of its streams.
func NewPinned[T any](dev *gander.Device, n int) (*Pinned[T], error) {
	size := int(unsafe.Sizeof(*new(T)))
	if err := core.CheckElement[T](); err != nil {
		return nil, err
	}
	if n < 0 || n > math.MaxInt/max(size, 1) {
		return nil, fmt.Errorf("gander: cannot pin %d elements", n)
	}
	memory, err := (*core.Device)(dev).Pin(int64(n * size))
	if err != nil {
		return nil, err
	}
	return &Pinned[T]{memory, n}, nil
}

// Access waits for the transfers that use the elements, or until the context ends, and calls use with them.
// That must not keep the slice, nor use p, which is locked as by a mutex. If a panic spoiled what was downloaded,
// Access returns it instead, and the elements are zero again.
func (p *Pinned[T]) Access(ctx context.Context, use func(data []T)) error {
	if p == nil || p.memory == nil {
		return errNotPinned
	}
	if use == nil {
		return errors.New("gander: the function is nil")
	}
	return p.memory.Access(ctx, func(bytes []byte) { use(unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(bytes))), p.n)) })
}

// fit gives the bytes that a transfer of an array moves.
func (p *Pinned[T]) fit(n *fuse.Node) (int64, error) {
	switch {
	case p == nil || p.memory == nil:
		return 0, errNotPinned
	case n.Len() > p.n:
		return 0, fmt.Errorf("gander: the shape %v has more than the %d pinned elements", n.Shape, p.n)
	}
	return int64(n.Len()) * int64(unsafe.Sizeof(*new(T))), n.Err
}

// Upload fills dst, in row-major order, from the first of the elements. It runs in dst's stream and does not wait.
func (p *Pinned[T]) Upload(dst *Array[T]) error {
	n := fuse.NodeOf(dst)
	size, err := p.fit(n)
	if err = cmp.Or(err, n.Writable()); err != nil {
		return err
	}
	return fillInOrder(n, func(n *fuse.Node) error { return deviceOf(n).Upload(&n.Span, p.memory, size) })
}

// Download copies x, in row-major order, to the first of the elements. It runs in x's stream and does not wait.
func (p *Pinned[T]) Download(x Expr[T]) error {
	n := fuse.NodeOf(x)
	size, err := p.fit(n)
	if err != nil {
		return err
	}
	return inOrder(n, func(n *fuse.Node) error { return deviceOf(n).Download(p.memory, &n.Span, size) })
}

// Free unpins the memory once its transfers are done. Using p afterwards is an error.
func (p *Pinned[T]) Free() {
	if p != nil && p.memory != nil {
		p.memory.Free()
	}
}
