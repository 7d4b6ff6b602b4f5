package datafile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
)

// Unknown is the length of a stream that shows only at its end.
const Unknown = -1

// Load reads an array from r, which holds the given number of bytes, into a new contiguous one.
// It reads no more than the array's bytes.
func Load[T any](dev *gander.Device, l Layout, r io.Reader, held int64) (*array.Array[T], error) {
	if err := core.CheckElement[T](); err != nil {
		return nil, err
	}
	shape, convert, err := match(l, reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	size, err := l.Size()
	if err != nil {
		return nil, err
	}
	in := &input{r: r, size: int64(size), convert: convert}
	if held == Unknown {
		err = in.readAhead()
	} else if held < in.size {
		err = CutOff("data", in.size, held)
	}
	if err != nil {
		return nil, err
	}

	a := new(array.Array[T])
	fuse.SetArray[T](fuse.Blank(a), dev, shape)
	inFileOrder := a
	if l.Fortran {
		inFileOrder = a.Transpose()
	}
	err = eachPiece(fuse.NodeOf(inFileOrder), convert.perPiece(count(l.Shape[len(shape):])), func(piece *fuse.Node) error {
		if piece.Strides == nil {
			return in.fill(piece)
		}
		var staged fuse.Node
		fuse.SetArray[T](&staged, dev, piece.Shape)
		defer staged.Free()
		if err := in.fill(&staged); err != nil {
			return err
		}
		return fuse.Assign(piece, &staged)
	})
	if err != nil {
		a.Free()
		return nil, err
	}
	return a, nil
}

// match gives the shape of a file's array as one of the given element type, and the way there.
func match(l Layout, elem reflect.Type) (shape []int, c *converter, err error) {
	t, inner, err := elementOf(elem)
	if err != nil {
		return nil, nil, err
	}
	if c, err = newConverter(l.Type, t); err != nil {
		return nil, nil, err
	}
	rank := len(l.Shape) - len(inner)
	switch {
	case rank < 0 || !slices.Equal(l.Shape[rank:], inner):
		return nil, nil, fmt.Errorf("the shape %v does not end in that of the element type %v", l.Shape, elem)
	case l.Fortran && len(inner) > 0:
		return nil, nil, fmt.Errorf("the file is in Fortran order, which does not keep a %v together: load it as %v", elem, t)
	}
	return slices.Clone(l.Shape[:rank]), c, nil
}

// input is the elements that have yet to come from a file.
type input struct {
	r            io.Reader
	size, done   int64
	convert      *converter
	raw, results scratch
}

func (in *input) read(b []byte) error {
	n, err := io.ReadFull(in.r, b)
	if in.done += int64(n); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return CutOff("data", in.size, in.done)
	}
	return err
}

// readAhead makes a stream deliver a part of what its header promises before memory is taken for all of it.
// A header that lies then costs memory in proportion to the bytes that did come.
func (in *input) readAhead() error {
	const trust = 32 // bytes of memory for each that has arrived
	if in.size <= pieceSize {
		return nil
	}
	var parts []io.Reader
	for in.done < in.size/trust {
		part := make([]byte, min(in.size/trust-in.done, pieceSize/4))
		if err := in.read(part); err != nil {
			return err
		}
		parts = append(parts, bytes.NewReader(part))
	}
	in.r, in.done = io.MultiReader(append(parts, in.r)...), 0
	return nil
}

// fill reads the next elements into a contiguous array.
func (in *input) fill(a *fuse.Node) error {
	if a.Err != nil {
		return a.Err
	}
	return deviceOf(a).WriteWith(&a.Span, byteLen(a), in.results.take, in.next)
}

func (in *input) next(dst []byte) error {
	src := dst
	if !in.convert.inPlace() {
		src = in.raw.take(len(dst) / in.convert.to * in.convert.from)
	}
	err := in.read(src)
	if err == nil {
		in.convert.run(dst, src)
	}
	return err
}
