package kernelgen

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/gander-gpu/gander/internal/kernelgen/lib"
)

func typesOf(values ...any) []reflect.Type {
	types := make([]reflect.Type, len(values))
	for i, v := range values {
		types[i] = reflect.TypeOf(v)
	}
	return types
}

var (
	boolType    = reflect.TypeFor[bool]()
	intType     = reflect.TypeFor[int]()
	uint32Type  = reflect.TypeFor[uint32]()
	uint64Type  = reflect.TypeFor[uint64]()
	float32Type = reflect.TypeFor[float32]()
	float64Type = reflect.TypeFor[float64]()
	hasherType  = reflect.TypeFor[lib.Hasher]()
	stirrerType = reflect.TypeFor[lib.Stirrer]()

	// A type that appears twice is chosen twice as often.
	scalarTypes = typesOf(
		0, int8(0), int16(0), int32(0), int32(0), int64(0),
		uint(0), uint8(0), uint16(0), uint32(0), uint32(0), uint64(0), uintptr(0),
		float32(0), float32(0), float32(0), float64(0), float64(0), complex64(0), complex128(0), false,
		lib.Level(0), lib.Count(0), lib.Offset(0), lib.Meters(0), lib.Ratio(0), lib.Phase(0), lib.Flag(false))
	libraryTypes = typesOf(
		lib.Point{}, lib.Quad{}, lib.Padded{}, lib.Body{}, lib.Wave{}, lib.Vector{},
		lib.Pair[uint8]{}, lib.Pair[float64]{})
)

func isSigned(t reflect.Type) bool { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Int64 }
func isInteger(t reflect.Type) bool {
	return reflect.Int <= t.Kind() && t.Kind() <= reflect.Uintptr
}
func isFloat(t reflect.Type) bool { return t.Kind() == reflect.Float32 || t.Kind() == reflect.Float64 }
func isComplex(t reflect.Type) bool {
	return t.Kind() == reflect.Complex64 || t.Kind() == reflect.Complex128
}
func isBool(t reflect.Type) bool      { return t.Kind() == reflect.Bool }
func isReal(t reflect.Type) bool      { return isInteger(t) || isFloat(t) }
func isNumber(t reflect.Type) bool    { return isReal(t) || isComplex(t) }
func isScalar(t reflect.Type) bool    { return isNumber(t) || isBool(t) }
func isArray(t reflect.Type) bool     { return t.Kind() == reflect.Array }
func isSlice(t reflect.Type) bool     { return t.Kind() == reflect.Slice }
func isPointer(t reflect.Type) bool   { return t.Kind() == reflect.Pointer }
func isAggregate(t reflect.Type) bool { return isArray(t) || t.Kind() == reflect.Struct }
func isValue(t reflect.Type) bool     { return isScalar(t) || isAggregate(t) }

// A typeSet says which types will do.
type typeSet = func(reflect.Type) bool

func exactly(want reflect.Type) typeSet { return func(t reflect.Type) bool { return t == want } }

// holds reports whether t, or something that can be reached from a t, is in want.
func holds(t reflect.Type, want typeSet) bool {
	switch {
	case isValue(t) && want(t):
		return true
	case isScalar(t):
		return false
	case t.Kind() != reflect.Struct:
		return holds(t.Elem(), want)
	}
	for f := range t.Fields() {
		if holds(f.Type, want) {
			return true
		}
	}
	return false
}

// chooseTypes gives the kernel a few types to use often, so that its values meet one another.
func (g *generator) chooseTypes() {
	g.scalars = []reflect.Type{intType}
	for range g.between(2, 4) {
		g.scalars = append(g.scalars, pick(g.dice, scalarTypes))
	}
	g.aggregates = []reflect.Type{
		pick(g.dice, libraryTypes),
		reflect.ArrayOf(g.between(1, 8), g.scalarType(isScalar)),
		reflect.ArrayOf(g.number(4, 8, 16, 17, 33, 64, 70), g.scalarType(isReal)),
	}
	if g.chance(30) {
		g.aggregates = append(g.aggregates, reflect.ArrayOf(g.between(2, 3), pick(g.dice, g.aggregates[:2])))
	}
	if g.chance(40) {
		g.declareRecord()
	}
}

// declareRecord declares a struct type of the kernel's own.
func (g *generator) declareRecord() {
	fields := make([]reflect.StructField, g.between(1, 4))
	for i := range fields {
		fields[i] = reflect.StructField{Name: string(rune('P' + i)), Type: g.scalarType(isScalar)}
		if g.chance(30) {
			fields[i].Type = pick(g.dice, g.aggregates[:2])
		}
	}
	record := reflect.StructOf(fields)
	g.decls = append(g.decls, line{text: fmt.Sprintf("type %sRecord %v", g.name, record), span: 1})
	g.record = record
	g.aggregates = append(g.aggregates, record)
}

// scalarType returns a scalar type in want, mostly one of the kernel's favourites.
func (g *generator) scalarType(want typeSet) reflect.Type {
	if t := pick(g.dice, filter(g.scalars, want)); t != nil && g.chance(90) {
		return t
	}
	return pick(g.dice, filter(scalarTypes, want))
}

func (g *generator) valueType() reflect.Type {
	if g.chance(30) {
		return pick(g.dice, g.aggregates)
	}
	return g.scalarType(isScalar)
}

// elementType returns a type that device memory and arguments can have.
func (g *generator) elementType() reflect.Type {
	if g.chance(15) {
		return g.aggregates[0]
	}
	return g.scalarType(isScalar)
}

// ElementTypes returns the types that a Buffer's elements can have.
func ElementTypes() []reflect.Type { return slices.Concat(scalarTypes, libraryTypes) }

// spell returns t in Go's syntax.
func (g *generator) spell(t reflect.Type) string {
	switch {
	case t == g.record:
		return g.name + "Record"
	case t.Name() != "":
		return t.String()
	case isPointer(t):
		return "*" + g.spell(t.Elem())
	case isSlice(t):
		return "[]" + g.spell(t.Elem())
	}
	return fmt.Sprintf("[%d]%s", t.Len(), g.spell(t.Elem()))
}
