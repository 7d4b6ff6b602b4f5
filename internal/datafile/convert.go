package datafile

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// A converter turns elements of one [Type] into those of another that has the same values.
type converter struct {
	from, to int // the sizes of an element
	moves    []move
}

// A move copies some numbers of one type from an element to the other.
type move struct {
	from, to, size int
	swap           int  // the size of the words whose bytes are reversed, or 0
	bools          bool // any byte but 0 becomes 1, as Go knows no other true
}

// newConverter fails unless each value in to has one in from.
func newConverter(from, to Type) (*converter, error) {
	c := &converter{from: from.Size, to: to.Size}
	return c, c.add(Field{Type: from}, Field{Type: to})
}

func (c *converter) add(from, to Field) error {
	switch {
	case !slices.Equal(from.Shape, to.Shape) || !holds(to.Type, from.Type):
		return mismatch(from, to)
	case to.Type.Size == 0 || count(to.Shape) == 0:
		return nil
	case to.Type.Kind != Record:
		m := move{from: from.Offset, to: to.Offset, size: to.Type.Size * count(to.Shape), bools: to.Type.Kind == Bool}
		if from.Type.BigEndian != to.Type.BigEndian && to.Type.Size > 1 {
			if m.swap = to.Type.Size; to.Type.Kind == Complex {
				m.swap /= 2
			}
		}
		c.moves = append(c.moves, m)
		return nil
	}
	for _, dst := range to.Type.Fields {
		src, err := findField(from.Type, dst.Name)
		for i := 0; err == nil && i < count(to.Shape); i++ {
			src, dst := src, dst
			src.Offset += from.Offset + i*from.Type.Size
			dst.Offset += to.Offset + i*to.Type.Size
			err = c.add(src, dst)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// holds reports whether to is a type for the values of from. Opaque bytes are how NumPy saves the floats
// that it does not know itself, so they may be any of those, or their bits.
func holds(to, from Type) bool {
	switch {
	case to.Kind == Record:
		return from.Kind == Record
	case from.Kind == Opaque:
		return to.Size == from.Size && slices.Contains([]Kind{BFloat16, E4M3, E4M3FN, E5M2, Uint}, to.Kind)
	}
	return to.Kind == from.Kind && to.Size == from.Size
}

func mismatch(from, to Field) error {
	what, advice := "the element type", "load it as that; array.Convert changes the type afterwards"
	if from.Name != "" {
		what, advice = fmt.Sprintf("the type of field %q", from.Name), "give the Go field that type"
	}
	switch t := from.Type; {
	case t.Kind == Opaque && t.Size == 2:
		advice = "ml_dtypes saves num.BFloat16 like this"
	case t.Kind == Opaque && t.Size == 1:
		advice = "ml_dtypes saves 8-bit floats, such as num.Float8E4M3FN, like this"
	case t.Kind == Foreign || t.Kind == Opaque:
		advice = "a device has no such type, so convert it before saving"
	case t.Kind == Record && from.Name == "":
		advice = "load it as a struct with some or all of those fields"
	}
	return fmt.Errorf("%s is %s, not %s: %s", what, arrayOf(from.Shape, from.Type), arrayOf(to.Shape, to.Type), advice)
}

// findField gives the field that has a name or, failing that, the only one that has it apart from case
// and underscores, as Go and Python spell names differently.
func findField(record Type, name string) (Field, error) {
	var near []Field
	for _, f := range record.Fields {
		if f.Name == name {
			return f, nil
		}
		if strings.EqualFold(strings.ReplaceAll(f.Name, "_", ""), strings.ReplaceAll(name, "_", "")) {
			near = append(near, f)
		}
	}
	if len(near) != 1 {
		return Field{}, fmt.Errorf("%d fields of %v match the Go field %s: name one in a tag, as in `npy:\"x\"`", len(near), record, name)
	}
	return near[0], nil
}

// inPlace reports whether each value stays where it is, so that run may be given one slice twice.
func (c *converter) inPlace() bool {
	return c.from == c.to && !slices.ContainsFunc(c.moves, func(m move) bool { return m.from != m.to })
}

// idle reports whether run would change nothing, if it were given valid bools.
func (c *converter) idle() bool {
	return c.inPlace() && !slices.ContainsFunc(c.moves, func(m move) bool { return m.swap != 0 })
}

// run converts the elements of src, of which there is at least one, into dst.
func (c *converter) run(dst, src []byte) {
	inPlace := &dst[0] == &src[0]
	for _, m := range c.moves {
		switch {
		case inPlace && m.swap == 0 && !m.bools:
		case inPlace && m.size == c.to:
			m.mend(dst)
		default:
			for i := range len(dst) / c.to {
				values := dst[i*c.to+m.to:][:m.size]
				copy(values, src[i*c.from+m.from:])
				m.mend(values)
			}
		}
	}
}

func (m *move) mend(b []byte) {
	big, little := binary.BigEndian, binary.LittleEndian
	switch {
	case m.bools:
		const low, ones = 0x7f7f7f7f7f7f7f7f, 0x0101010101010101
		for ; len(b) >= 8; b = b[8:] {
			w := little.Uint64(b)
			little.PutUint64(b, (w&low+low|w)>>7&ones) // the sum carries into the top bit of a byte that has another set
		}
		for i := range b {
			b[i] = min(b[i], 1)
		}
	case m.swap == 2:
		for ; len(b) >= 2; b = b[2:] {
			little.PutUint16(b, big.Uint16(b))
		}
	case m.swap == 4:
		for ; len(b) >= 8; b = b[8:] {
			little.PutUint64(b, bits.RotateLeft64(big.Uint64(b), 32))
		}
		slices.Reverse(b)
	case m.swap == 8:
		for ; len(b) >= 8; b = b[8:] {
			little.PutUint64(b, big.Uint64(b))
		}
	}
}
