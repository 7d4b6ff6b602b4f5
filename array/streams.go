package array

import (
	"context"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
)

// On gives a view of the whole array, on which operations run in another stream of its device. An operation
// runs in the stream of the first of its arrays that is not on the Device that [gander.Open] gave.
func (a *Array[T]) On(stream *gander.Device) *Array[T] {
	view := new(Array[T])
	fuse.Blank(view).SetStream(fuse.NodeOf(a), stream)
	return view
}

// Wait waits for the work that writes the array, and for no other stream's, or until the context ends.
// It gives the error that Read would.
func (a *Array[T]) Wait(ctx context.Context) error {
	n := fuse.NodeOf(a)
	if n.Err != nil {
		return n.Err
	}
	return n.Buffer.Wait(ctx)
}

// To copies the elements to a new contiguous array on a device. If that is another device, To waits for
// them. They go directly between cards that can reach each other, and otherwise through the host's memory,
// a few megabytes at a time. A view that is not contiguous takes scratch memory of its size on its own device.
func (a *Array[T]) To(dev *gander.Device) *Array[T] {
	copied := new(Array[T])
	copyTo(fuse.Blank(copied), fuse.NodeOf(a), dev)
	return copied
}

func copyTo(copied, n *fuse.Node, dev *gander.Device) {
	if _, same := core.Common(deviceOf(n), (*core.Device)(dev)); same {
		there := new(fuse.Node)
		there.SetStream(n, dev)
		copied.Eval(there)
		return
	}
	copied.Fail(inOrder(n, func(n *fuse.Node) error {
		if copied.SetArrayLike(n, dev); copied.Err != nil {
			return copied.Err
		}
		return (*core.Device)(dev).Fetch(copied.Buffer, &n.Span)
	}))
}
