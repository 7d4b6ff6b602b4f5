package datafile

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"
	"strings"

	"github.com/gander-gpu/gander/num"
)

// Kind is what the bytes of an element mean.
type Kind uint8

// The kinds of element.
const (
	Foreign Kind = iota // Go has no type for it
	Bool
	Int
	Uint
	Float
	Complex
	BFloat16
	E4M3
	E4M3FN
	E5M2
	Opaque // the file does not say
	Record
)

// Type is how an element lies in a file or in memory.
type Type struct {
	Kind      Kind
	Size      int // in bytes
	BigEndian bool
	Name      string  // of a Foreign type
	Fields    []Field // of a Record
}

// Field is a part of a record: one element, or with a shape an array of them.
type Field struct {
	Name   string
	Offset int
	Type   Type
	Shape  []int
}

var smallFloats = map[reflect.Type]Kind{
	reflect.TypeFor[num.Float16]():      Float,
	reflect.TypeFor[num.BFloat16]():     BFloat16,
	reflect.TypeFor[num.Float8E4M3]():   E4M3,
	reflect.TypeFor[num.Float8E4M3FN](): E4M3FN,
	reflect.TypeFor[num.Float8E5M2]():   E5M2,
}

var hostIsBigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// elementOf is typeOf for the elements of an array, which must hold something.
func elementOf(elem reflect.Type) (Type, []int, error) {
	t, shape := typeOf(elem)
	if t.packed().Size == 0 || count(shape) == 0 {
		return t, nil, fmt.Errorf("the element type %v holds no values", elem)
	}
	return t, shape, nil
}

// typeOf describes a type that a device can hold. An array type gives its innermost element, and a shape.
func typeOf(t reflect.Type) (described Type, shape []int) {
	for ; t.Kind() == reflect.Array; t = t.Elem() {
		shape = append(shape, t.Len())
	}
	described = Type{Kind: smallFloats[t], Size: int(t.Size()), BigEndian: hostIsBigEndian}
	switch zero := reflect.Zero(t); {
	case described.Kind != Foreign:
	case t.Kind() == reflect.Bool:
		described.Kind = Bool
	case zero.CanInt():
		described.Kind = Int
	case zero.CanUint():
		described.Kind = Uint
	case zero.CanFloat():
		described.Kind = Float
	case zero.CanComplex():
		described.Kind = Complex
	case t.Kind() == reflect.Struct:
		described.Kind = Record
		for f := range t.Fields() {
			if f.Name != "_" {
				field := Field{Name: cmp.Or(f.Tag.Get("npy"), f.Name), Offset: int(f.Offset)}
				field.Type, field.Shape = typeOf(f.Type)
				described.Fields = append(described.Fields, field)
			}
		}
	}
	return described, shape
}

// packed gives the type as files are written: little-endian, and without padding, whose bytes are undefined.
func (t Type) packed() Type {
	p := Type{Kind: t.Kind, Size: t.Size}
	if t.Kind == Record {
		p.Size = 0
		for _, f := range t.Fields {
			f.Offset, f.Type = p.Size, f.Type.packed()
			p.Fields = append(p.Fields, f)
			p.Size += f.Type.Size * count(f.Shape)
		}
	}
	return p
}

// String gives the name of the Go type that holds such an element, if there is one.
func (t Type) String() string {
	for goType, kind := range smallFloats {
		if t.Kind == kind && t.Size == int(goType.Size()) {
			return goType.String()
		}
	}
	switch t.Kind {
	case Foreign:
		return t.Name
	case Bool:
		return "bool"
	case Record:
		fields := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = f.Name + " " + arrayOf(f.Shape, f.Type)
		}
		return "struct{" + strings.Join(fields, "; ") + "}"
	}
	stem := map[Kind]string{Int: "int", Uint: "uint", Float: "float", Complex: "complex", Opaque: "void"}[t.Kind]
	return fmt.Sprint(stem, 8*t.Size)
}

func arrayOf(shape []int, t Type) string {
	var name strings.Builder
	for _, n := range shape {
		fmt.Fprintf(&name, "[%d]", n)
	}
	return name.String() + t.String()
}

// CheckNames fails if a record, at any depth, has two fields of one name.
func (t Type) CheckNames() error {
	seen := map[string]bool{}
	for _, f := range t.Fields {
		if seen[f.Name] {
			return fmt.Errorf("two fields are named %q", f.Name)
		}
		seen[f.Name] = true
		if err := f.Type.CheckNames(); err != nil {
			return err
		}
	}
	return nil
}
