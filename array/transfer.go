package array

import (
	"context"
	"fmt"
	"strings"
	"unsafe"

	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
)

// These functions take the host's elements by their address. They are not generic, as Go compiles each
// method of an Array anew for each element type that a program uses.

func deviceOf(n *fuse.Node) *core.Device { return (*core.Device)(n.Device()) }

func bytesAt(n *fuse.Node, data unsafe.Pointer, count int) []byte {
	return unsafe.Slice((*byte)(data), count*int(n.Type().Size()))
}

// inOrder gives use the elements of n as a contiguous array, which is a temporary one unless n is that.
func inOrder(n *fuse.Node, use func(contiguous *fuse.Node) error) error {
	if n.Err == nil && (!n.IsArray() || n.Strides != nil) {
		gathered := new(fuse.Node)
		gathered.Eval(n)
		defer gathered.Free()
		n = gathered
	}
	if n.Err != nil {
		return n.Err
	}
	return use(n)
}

// readNew takes the host's memory last, so that a broadcast view which is too large is an error.
func readNew(n *fuse.Node) (data unsafe.Pointer, err error) {
	err = inOrder(n, func(n *fuse.Node) error {
		data = uncleared(n.Len() * int(n.Type().Size()))
		return readInto(n, data, n.Len())
	})
	return data, err
}

// uncleared gives memory for elements, which the caller must fill. Clearing a large slice takes as long as
// the transfer that fills it, and strings.Builder is how Go gives memory without that.
func uncleared(size int) unsafe.Pointer {
	if size < 32<<10 {
		return unsafe.Pointer(unsafe.SliceData(make([]uint64, (size+7)/8)))
	}
	var room strings.Builder
	room.Grow(size)
	room.WriteByte(0)
	return unsafe.Pointer(unsafe.StringData(room.String()))
}

func readInto(n *fuse.Node, data unsafe.Pointer, count int) error {
	if n.Err == nil && count != n.Len() {
		return fmt.Errorf("gander: a slice of %d elements does not match the shape %v", count, n.Shape)
	}
	return inOrder(n, func(n *fuse.Node) error {
		return n.Buffer.Read(context.Background(), bytesAt(n, data, count), n.Offset)
	})
}

func readItem(n *fuse.Node, item unsafe.Pointer) error {
	switch {
	case n.Err != nil:
		return n.Err
	case n.Len() != 1:
		return fmt.Errorf("gander: Item needs an array of one element, and the shape is %v", n.Shape)
	}
	return n.Buffer.Read(context.Background(), bytesAt(n, item, 1), n.Offset)
}

func readAt(n *fuse.Node, element unsafe.Pointer, coordinates []int) error {
	offset, err := n.Locate(coordinates)
	if err != nil {
		return err
	}
	return n.Buffer.Read(context.Background(), bytesAt(n, element, 1), offset)
}

func writeAt(n *fuse.Node, element unsafe.Pointer, coordinates []int) error {
	if err := n.Writable(); err != nil {
		return err
	}
	offset, err := n.Locate(coordinates)
	if err != nil {
		return err
	}
	return deviceOf(n).Write(n.Buffer, offset, bytesAt(n, element, 1))
}

func write(n *fuse.Node, data unsafe.Pointer, count int) error {
	if err := n.Writable(); err != nil {
		return err
	}
	if count != n.Len() {
		return fmt.Errorf("gander: %d elements do not fill the shape %v", count, n.Shape)
	}
	return fillInOrder(n, func(n *fuse.Node) error { return deviceOf(n).Write(n.Buffer, n.Offset, bytesAt(n, data, count)) })
}

// fillInOrder has fill write the elements of n to a contiguous array, which is a temporary one unless n is that.
func fillInOrder(n *fuse.Node, fill func(contiguous *fuse.Node) error) error {
	if n.Strides == nil {
		return fill(n)
	}
	filled := new(fuse.Node)
	filled.SetArrayLike(n, n.Device())
	if filled.Err == nil {
		filled.Fail(fill(filled))
	}
	defer filled.Free()
	return fuse.Assign(n, filled)
}
