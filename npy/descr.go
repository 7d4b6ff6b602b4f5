package npy

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gander-gpu/gander/internal/datafile"
)

// numeric gives NumPy's letter for each kind that Go has too, and the sizes that both have.
var numeric = map[datafile.Kind]struct {
	letter string
	sizes  []int
}{
	datafile.Bool:    {"b", []int{1}},
	datafile.Int:     {"i", []int{1, 2, 4, 8}},
	datafile.Uint:    {"u", []int{1, 2, 4, 8}},
	datafile.Float:   {"f", []int{2, 4, 8}},
	datafile.Complex: {"c", []int{8, 16}},
}

// foreignNames has NumPy's names for the types that a device cannot hold.
var foreignNames = map[string]string{
	"f": "longdouble", "c": "clongdouble", "S": "bytes", "U": "str", "M": "datetime64", "m": "timedelta64", "O": pickled,
}

const pickled = "object"

// typeString matches a byte order, a letter, a size and a unit of time.
var typeString = regexp.MustCompile(`^([<>|=]?)([a-zA-Z])(\d{0,9})(\[\w+\])?$`)

// parseDescr reads a type: a string such as '<f4', or the list of a structured type's fields.
func parseDescr(l literal) (datafile.Type, error) {
	if l.kind == list {
		return parseFields(l.items)
	}
	parts := typeString.FindStringSubmatch(l.text)
	if parts == nil {
		return datafile.Type{}, fmt.Errorf("%.40q is no type", l.text)
	}
	letter, unit := parts[2], parts[4]
	size, _ := strconv.Atoi(parts[3]) // an object has none
	t := datafile.Type{Size: size, BigEndian: parts[1] == ">"}
	for kind, n := range numeric {
		if n.letter == letter && slices.Contains(n.sizes, size) {
			t.Kind = kind
			return t, nil
		}
	}
	switch {
	case letter == "V":
		t.Kind = datafile.Opaque
	case letter == "f" && size == 1: // ml_dtypes writes this, though NumPy cannot read it
		t.Kind = datafile.E5M2
	case foreignNames[letter] == "" || size == 0 && !strings.Contains("OSU", letter):
		return t, fmt.Errorf("%q is no type", l.text)
	default:
		if t.Name = foreignNames[letter] + unit; letter == "U" {
			t.Size *= 4 // its size counts characters
		}
	}
	return t, nil
}

// parseFields reads tuples of a name, a type and perhaps a shape. Padding is a field with no name.
func parseFields(items []literal) (datafile.Type, error) {
	record := datafile.Type{Kind: datafile.Record}
	for _, item := range items {
		if item.kind != tuple || len(item.items) < 2 || len(item.items) > 3 {
			return record, errors.New("a field is not a tuple of a name, a type and perhaps a shape")
		}
		name := item.items[0]
		if name.kind == tuple && len(name.items) == 2 {
			name = name.items[1] // after a title
		}
		if name.kind != text {
			return record, errors.New("a field's name is not a string")
		}
		f := datafile.Field{Name: name.text, Offset: record.Size}
		var err error
		if f.Type, err = parseDescr(item.items[1]); err == nil && len(item.items) == 3 {
			f.Shape, err = parseShape(item.items[2])
		}
		if err != nil {
			return record, err
		}
		size, err := datafile.Layout{Type: f.Type, Shape: f.Shape}.Size()
		if err != nil || size > math.MaxInt32-record.Size { // NumPy's limit
			return record, fmt.Errorf("field %.40q has an impossible size", f.Name)
		}
		if record.Size += size; f.Name != "" || f.Type.Kind != datafile.Opaque {
			record.Fields = append(record.Fields, f)
		}
	}
	return record, nil
}

func parseShape(l literal) ([]int, error) {
	if l.kind != tuple || slices.ContainsFunc(l.items, func(n literal) bool { return n.kind != number }) {
		return nil, errors.New("a shape is not a tuple of integers")
	}
	shape := make([]int, len(l.items))
	for axis, n := range l.items {
		shape[axis] = n.number
	}
	return shape, nil
}

// isPickled reports whether a type holds a Python object anywhere. The whole array is then a pickle.
func isPickled(t datafile.Type) bool {
	return t.Name == pickled || slices.ContainsFunc(t.Fields, func(f datafile.Field) bool { return isPickled(f.Type) })
}

// formatDescr writes a packed type in ASCII.
func formatDescr(t datafile.Type) string {
	if t.Kind == datafile.Record {
		fields := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			parts := []string{strconv.QuoteToASCII(f.Name), formatDescr(f.Type)}
			if len(f.Shape) > 0 {
				parts = append(parts, formatShape(f.Shape))
			}
			fields[i] = "(" + strings.Join(parts, ", ") + ")"
		}
		return "[" + strings.Join(fields, ", ") + "]"
	}
	n, known := numeric[t.Kind]
	switch {
	case !known:
		return fmt.Sprintf("'<V%d'", t.Size)
	case t.Size == 1:
		return "'|" + n.letter + "1'"
	}
	return fmt.Sprintf("'<%s%d'", n.letter, t.Size)
}

func formatShape(shape []int) string {
	sizes := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
	if len(shape) == 1 {
		sizes += ","
	}
	return "(" + sizes + ")"
}
