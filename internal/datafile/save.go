package datafile

import (
	"io"
	"slices"

	"github.com/gander-gpu/gander/internal/fuse"
)

// A Source is an array or expression that is about to be saved, in row-major order and little-endian.
type Source struct {
	Layout
	Bytes int

	node    *fuse.Node
	convert *converter
}

// NewSource fails if x has, or if no file can hold it. It computes nothing.
func NewSource(x fuse.Source) (*Source, error) {
	n := fuse.NodeOf(x)
	if n.Err != nil {
		return nil, n.Err
	}
	t, inner, err := elementOf(n.Type())
	if err != nil {
		return nil, err
	}
	s := &Source{Layout: Layout{Type: t.packed(), Shape: slices.Concat(n.Shape, inner)}, node: n}
	if err := s.Type.CheckNames(); err != nil {
		return nil, err
	}
	if s.Bytes, err = s.Size(); err != nil {
		return nil, err
	}
	s.convert, err = newConverter(t, s.Type)
	return s, err
}

// Stream writes the elements. An expression is evaluated on its device first, and a view piece by piece.
func (s *Source) Stream(w io.Writer) error {
	a := s.node
	if !a.IsArray() {
		a = new(fuse.Node)
		a.Eval(s.node)
		defer a.Free()
	}
	if a.Err != nil {
		return a.Err
	}
	if err := a.Buffer.Err(); err != nil {
		return err
	}
	out := &output{w: w, convert: s.convert}
	return eachPiece(a, s.convert.perPiece(count(s.Shape[len(a.Shape):])), out.drain)
}

// output takes elements on their way to a file.
type output struct {
	w            io.Writer
	convert      *converter
	raw, results scratch
}

func (out *output) drain(a *fuse.Node) error {
	switch {
	case a.Err != nil:
		return a.Err
	case a.Strides != nil:
		var gathered fuse.Node
		gathered.Eval(a)
		defer gathered.Free()
		return out.drain(&gathered)
	}
	return a.Buffer.ReadWith(a.Offset, byteLen(a), out.raw.take, out.write)
}

func (out *output) write(b []byte) error {
	if !out.convert.idle() {
		results := out.results.take(len(b) / out.convert.from * out.convert.to)
		out.convert.run(results, b)
		b = results
	}
	_, err := out.w.Write(b)
	return err
}
