package safetensors

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gander-gpu/gander/internal/datafile"
)

// A file is the length of its header in 8 bytes, the header in JSON, and the data.
const (
	lengthSize  = 8
	maxHeader   = 100_000_000 // the format's own limit
	metadataKey = "__metadata__"
)

// header is what a file says of itself.
type header struct {
	tensors  []tensor // in the order of their names
	metadata map[string]string
	start    int64 // of the data
}

type tensor struct {
	datafile.Layout
	name       string
	begin, end int64 // within the data
}

// readHeader reads the header of a file of the given size, and checks it against that.
func readHeader(r io.ReaderAt, size int64) (*header, error) {
	head := make([]byte, min(size, datafile.HeadSize))
	if _, err := io.ReadFull(io.NewSectionReader(r, 0, size), head); err != nil {
		return nil, err
	}
	if 0 < size && size <= lengthSize {
		return nil, datafile.CutOff("header", datafile.HeadSize, size)
	}
	if size == 0 || !strings.ContainsRune("{ \t\r\n", rune(head[lengthSize])) {
		return nil, datafile.WrongFormat("safetensors", head)
	}
	length := binary.LittleEndian.Uint64(head)
	switch {
	case length > maxHeader && head[lengthSize] != '{':
		return nil, datafile.WrongFormat("safetensors", head)
	case length > maxHeader:
		return nil, fmt.Errorf("the header is too large: it claims %d bytes, and the format allows %d", length, maxHeader)
	case int64(length) > size-lengthSize:
		return nil, datafile.CutOff("header", int64(length), size-lengthSize)
	}
	source := make([]byte, length)
	if _, err := io.ReadFull(io.NewSectionReader(r, lengthSize, size), source); err != nil {
		return nil, err
	}
	h := &header{start: lengthSize + int64(length)}
	if err := h.parse(source); err != nil {
		return nil, fmt.Errorf("the header is malformed: %v", err) //nolint:errorlint // JSON's EOF is not the file's
	}
	if err := h.checkOffsets(size - h.start); err != nil {
		return nil, err
	}
	slices.SortFunc(h.tensors, func(a, b tensor) int { return cmp.Compare(a.name, b.name) })
	return h, nil
}

func (h *header) parse(source []byte) error {
	if !utf8.Valid(source) {
		return errors.New("it is not UTF-8")
	}
	d := json.NewDecoder(bytes.NewReader(source))
	err := eachMember(d, func(name string) error {
		if name == metadataKey {
			return h.parseMetadata(d)
		}
		t, err := parseTensor(d)
		t.name = name
		h.tensors = append(h.tensors, t)
		return err
	})
	if err == nil && len(bytes.Trim(source[d.InputOffset():], " \t\r\n")) > 0 {
		return errors.New("something follows its closing brace")
	}
	return err
}

// eachMember reads an object, or null, and calls value to read the value of each key. Decoding into a map
// or a struct would let a key occur twice, which the format forbids.
func eachMember(d *json.Decoder, value func(key string) error) error {
	open, err := d.Token()
	if err != nil || open == nil {
		return err
	}
	if open != json.Delim('{') {
		return fmt.Errorf("expected an object, and found %.40v", open)
	}
	seen := map[string]bool{}
	for d.More() {
		token, err := d.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		if seen[key] {
			return fmt.Errorf("the key %.200q occurs twice", key)
		}
		seen[key] = true
		if err := value(key); err != nil {
			return fmt.Errorf("%.200q: %w", key, err)
		}
	}
	_, err = d.Token()
	return err
}

func (h *header) parseMetadata(d *json.Decoder) error {
	h.metadata = map[string]string{}
	return eachMember(d, func(key string) error {
		var value string
		err := d.Decode(&value)
		h.metadata[key] = value
		return err
	})
}

func parseTensor(d *json.Decoder) (t tensor, err error) {
	var dtype string
	var offsets []int
	err = eachMember(d, func(key string) (err error) {
		switch key {
		case "dtype":
			err = d.Decode(&dtype)
		case "shape":
			t.Shape, err = parseSizes(d)
		case "data_offsets":
			offsets, err = parseSizes(d)
		default:
			err = d.Decode(new(json.RawMessage))
		}
		return err
	})
	if err != nil {
		return t, err
	}
	if dtype == "" || t.Shape == nil || len(offsets) != 2 || offsets[0] > offsets[1] {
		return t, errors.New("a tensor needs a dtype, a shape, and two data_offsets in ascending order")
	}
	t.Type, t.begin, t.end = typeOf(dtype), int64(offsets[0]), int64(offsets[1])
	size, err := t.Size()
	if err == nil && t.Type.Kind != datafile.Foreign && int64(size) != t.end-t.begin {
		err = fmt.Errorf("%s of the shape %v takes %d bytes, and the data_offsets span %d", dtype, t.Shape, size, t.end-t.begin)
	}
	return t, err
}

// parseSizes reads a list of natural numbers. Decoding into a slice would take null for 0, and any length.
func parseSizes(d *json.Decoder) ([]int, error) {
	var raw json.RawMessage
	if err := d.Decode(&raw); err != nil || raw[0] != '[' {
		return nil, cmp.Or(err, errors.New("expected a list"))
	}
	sizes := []int{}
	for item := range bytes.FieldsFuncSeq(raw[1:len(raw)-1], func(r rune) bool { return r == ',' || r <= ' ' }) {
		n, err := strconv.Atoi(string(item))
		if err != nil || n < 0 {
			return nil, fmt.Errorf("expected an integer from 0 to 2^63-1, and found %.40s", item)
		}
		if sizes = append(sizes, n); len(sizes) > datafile.MaxRank {
			return nil, fmt.Errorf("the list has more than %d items", datafile.MaxRank)
		}
	}
	return sizes, nil
}

// checkOffsets fails unless each byte of the data belongs to just one tensor, as the format demands.
func (h *header) checkOffsets(size int64) error {
	slices.SortFunc(h.tensors, func(a, b tensor) int { return cmp.Or(cmp.Compare(a.begin, b.begin), cmp.Compare(a.end, b.end)) })
	var end int64
	for _, t := range h.tensors {
		if t.begin != end {
			return fmt.Errorf("the tensors overlap or leave a gap: %.200q begins at byte %d, and those before it end at %d", t.name, t.begin, end)
		}
		end = t.end
	}
	switch {
	case end > size:
		return datafile.CutOff("data", end, size)
	case end < size:
		return fmt.Errorf("the file holds %d bytes of data, and its header describes only %d", size, end)
	}
	return nil
}
