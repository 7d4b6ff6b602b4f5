package datafile

import (
	"slices"

	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
)

// pieceSize is the most bytes that pass between a file and a device at once, unless one element is larger.
const pieceSize = 4 << 20

// perPiece gives the number of elements in a piece. Each is an array of so many of the values that c converts.
func (c *converter) perPiece(values int) int {
	return max(1, pieceSize/max(c.from, c.to)/values)
}

// eachPiece cuts an array into views of at most limit elements, and visits them in row-major order.
func eachPiece(a *fuse.Node, limit int, visit func(piece *fuse.Node) error) error {
	switch n := a.Len(); {
	case n == 0:
		return a.Err
	case n <= limit:
		return visit(a)
	}
	strides := a.AppendStrides(nil)
	step := max(1, limit/count(a.Shape[1:]))
	for start := 0; start < a.Shape[0]; start += step {
		shape, part := slices.Clone(a.Shape), new(fuse.Node)
		if shape[0] = min(step, shape[0]-start); shape[0] == 1 {
			part.SetView(a, start*strides[0], shape[1:], strides[1:])
		} else {
			part.SetView(a, start*strides[0], shape, strides)
		}
		if err := eachPiece(part, limit, visit); err != nil {
			return err
		}
	}
	return nil
}

func byteLen(a *fuse.Node) int { return a.Len() * int(a.Type().Size()) }

func deviceOf(a *fuse.Node) *core.Device { return (*core.Device)(a.Device()) }

// scratch is memory that serves one piece after another.
type scratch []byte

func (s *scratch) take(size int) []byte {
	if size > len(*s) {
		*s = make([]byte, size)
	}
	return (*s)[:size]
}
