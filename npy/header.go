package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/gander-gpu/gander/internal/datafile"
)

// A file begins with the magic string, two bytes of version and the length of the header's text. That length
// has 2 bytes in version 1, and 4 in versions 2 and 3. The text is UTF-8 in version 3, and Latin-1 before.
const (
	magic     = "\x93NUMPY"
	alignment = 64      // of the data
	maxHeader = 1 << 20 // room for tens of thousands of fields
)

// notNpy marks the error of a file that lacks the magic string.
type notNpy struct {
	error
	empty bool
}

// readHeader reads all that precedes the data, and tells how many bytes that was.
func readHeader(r io.Reader) (l datafile.Layout, size int64, err error) {
	var prefix [12]byte
	n, err := readSome(r, prefix[:datafile.HeadSize])
	switch {
	case err != nil:
		return l, 0, err
	case n == 0 || !strings.HasPrefix(magic, string(prefix[:min(n, len(magic))])):
		return l, 0, notNpy{datafile.WrongFormat(".npy", prefix[:n]), n == 0}
	case n < datafile.HeadSize:
		return l, 0, datafile.CutOff("header", datafile.HeadSize, int64(n))
	}
	major, minor := prefix[6], prefix[7]
	if major < 1 || major > 3 || minor != 0 {
		return l, 0, fmt.Errorf("the format's version is %d.%d, and only 1.0, 2.0 and 3.0 are known", major, minor)
	}
	if major > 1 {
		if err := readAll(r, prefix[n:]); err != nil {
			return l, 0, err
		}
		n = len(prefix)
	}
	length := binary.LittleEndian.Uint32(prefix[8:])
	if length > maxHeader {
		return l, 0, fmt.Errorf("the header is too large: it claims %d bytes, and at most %d are allowed", length, maxHeader)
	}
	source := make([]byte, length)
	if err := readAll(r, source); err != nil {
		return l, 0, err
	}
	if major < 3 {
		source = fromLatin1(source)
	}
	if l, err = parseHeader(string(source)); err != nil {
		return l, 0, fmt.Errorf("the header is malformed: %w", err)
	}
	_, err = l.Size()
	return l, int64(n) + int64(length), err
}

// readSome is [io.ReadFull], except that the end of r is no error.
func readSome(r io.Reader, b []byte) (int, error) {
	n, err := io.ReadFull(r, b)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return n, err
}

func readAll(r io.Reader, b []byte) error {
	n, err := readSome(r, b)
	if err == nil && n < len(b) {
		return datafile.CutOff("header", int64(len(b)), int64(n))
	}
	return err
}

func fromLatin1(b []byte) []byte {
	decoded := make([]byte, 0, len(b))
	for _, c := range b {
		decoded = utf8.AppendRune(decoded, rune(c))
	}
	return decoded
}

func parseHeader(source string) (l datafile.Layout, err error) {
	dict, err := parseLiteral(source)
	if err != nil {
		return l, err
	}
	entries := map[string]literal{}
	for i := 0; dict.kind == dictionary && i < len(dict.items); i += 2 {
		entries[dict.items[i].text] = dict.items[i+1]
	}
	descr, hasDescr := entries["descr"]
	shape, hasShape := entries["shape"]
	order := entries["fortran_order"]
	if len(dict.items) != 2*3 || !hasDescr || !hasShape || order.kind != boolean {
		return l, errors.New("it is not a dictionary of just descr, shape and the boolean fortran_order")
	}
	l.Fortran = order.number == 1
	if l.Type, err = parseDescr(descr); err != nil {
		return l, err
	}
	if l.Shape, err = parseShape(shape); err != nil {
		return l, err
	}
	return l, l.Type.CheckNames()
}

// formatHeader gives all that precedes the data, in the oldest version that can hold it.
func formatHeader(l datafile.Layout) []byte {
	source := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s, }", formatDescr(l.Type), formatShape(l.Shape))
	major, lengthSize := byte(1), 2
	if len(source)+alignment > math.MaxUint16 {
		major, lengthSize = 2, 4
	}
	start := len(magic) + 2 + lengthSize
	padding := -(start + len(source) + 1) & (alignment - 1)
	header := binary.LittleEndian.AppendUint32(append([]byte(magic), major, 0), uint32(len(source)+padding+1))[:start]
	header = append(append(header, source...), bytes.Repeat([]byte{' '}, padding)...)
	return append(header, '\n')
}
