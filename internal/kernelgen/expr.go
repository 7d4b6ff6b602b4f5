package kernelgen

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// expr returns an expression of type t, nested about size deep. It has no side effects, needs no
// parentheses as an operand, and is not a constant, so Go cannot reject it for overflowing.
func (g *generator) expr(t reflect.Type, size int) string {
	if g.armed && isScalar(t) && g.chance(35) {
		return g.convert(t, g.hazard())
	}
	if size <= 0 || g.chance(12) {
		return g.leaf(t, size)
	}
	size--
	return choose(g.dice, exprForms{
		{when(isInteger(t), 40), func() string { return g.integerOp(t, size) }},
		{when(isFloat(t), 40), func() string { return g.floatOp(t, size) }},
		{when(isComplex(t), 40), func() string { return g.complexOp(t, size) }},
		{when(isBool(t), 60), func() string { return g.cast(t, boolType, g.boolOp(size)) }},
		{when(isAggregate(t), 10), func() string { return g.literal(t, size) }},
		{when(isAggregate(t), 10), func() string { return g.leaf(t, size) }},
		{when(isNumber(t), 6), func() string {
			from := g.scalarType(isScalar)
			return g.convert(t, place{g.expr(from, size), from})
		}},
		{when(t == intType, 15), g.affine},
		{when(isReal(t), 4), func() string {
			return fmt.Sprintf("%s(%s, %s)", g.word("min", "max"), g.expr(t, size), g.list(t, g.number(1, 1, 2), size))
		}},
		{2, func() string { return fmt.Sprintf("lib.Pick(%s, %s)", g.expr(boolType, size), g.list(t, 2, size)) }},
		{8, func() string { return g.pureCall(t, size) }},
		{2, func() string { return g.libraryCall(t, size) }},
	})
}

// value is like expr, but may return a typed constant.
func (g *generator) value(t reflect.Type, size int) string {
	if isScalar(t) && g.chance(20) {
		return fmt.Sprintf("%s(%s)", g.spell(t), g.constant(t))
	}
	return g.expr(t, size)
}

// operand is like expr, but may return an untyped constant.
func (g *generator) operand(t reflect.Type, size int) string {
	if isScalar(t) && g.chance(35) {
		return g.constant(t)
	}
	return g.expr(t, size)
}

func (g *generator) integerExpr(size int) string { return g.expr(g.scalarType(isInteger), size) }

// list returns n values separated by commas.
func (g *generator) list(t reflect.Type, n, size int) string {
	values := make([]string, n)
	for i := range values {
		values[i] = g.value(t, size)
	}
	return strings.Join(values, ", ")
}

func (g *generator) leaf(t reflect.Type, size int) string {
	if p := g.findPlace(exactly(t), anyVariable, size); p.text != "" && (isAggregate(t) || g.chance(75)) {
		return p.text
	}
	if isAggregate(t) {
		return g.literal(t, 0)
	}
	return g.convert(t, g.findPlace(isScalar, anyVariable, size))
}

// literal returns a composite literal, in parentheses so that it may stand in a statement's header.
func (g *generator) literal(t reflect.Type, size int) string {
	var elements []string
	if isArray(t) {
		for i := 0; i < t.Len() && len(elements) < 4; i += 1 + g.IntN(1+t.Len()/4) {
			elements = append(elements, fmt.Sprintf("%d: %s", i, g.value(t.Elem(), size-1)))
		}
	} else {
		for f := range t.Fields() {
			if g.chance(80) {
				elements = append(elements, f.Name+": "+g.value(f.Type, size-1))
			}
		}
	}
	return fmt.Sprintf("(%s{%s})", g.spell(t), strings.Join(elements, ", "))
}

// cast returns x, of type from, as a to. Go must allow the conversion.
func (g *generator) cast(to, from reflect.Type, x string) string {
	if to == from {
		return x
	}
	return fmt.Sprintf("%s(%s)", g.spell(to), x)
}

// convert makes a scalar of type t from any other.
func (g *generator) convert(t reflect.Type, x place) string {
	switch {
	case isBool(t) && isBool(x.typ), isReal(t) && isReal(x.typ), isComplex(t) && isComplex(x.typ):
		return g.cast(t, x.typ, x.text)
	case isBool(x.typ):
		return fmt.Sprintf("lib.Pick[%s](%s, %s, %s)", g.spell(t), g.cast(boolType, x.typ, x.text), g.constant(t), g.constant(t))
	case isComplex(x.typ):
		return g.convert(t, place{fmt.Sprintf("%s(%s)", g.word("real", "imag"), x.text), partType(x.typ)})
	case isBool(t):
		return g.cast(t, boolType, fmt.Sprintf("(%s %s %d)", x.text, g.word("<", ">"), g.between(1, 9)))
	}
	return fmt.Sprintf("%s(complex(%s, %s))", g.spell(t), g.cast(partType(t), x.typ, x.text), g.constant(float32Type))
}

// partType returns the type of a complex type's real and imaginary parts.
func partType(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Complex64 {
		return float32Type
	}
	return float64Type
}

// constant returns an untyped constant that a t can hold.
func (g *generator) constant(t reflect.Type) string {
	switch {
	case isBool(t):
		return g.word("true", "false")
	case isFloat(t):
		return g.word("0", "1", "-1", "2", "0.5", "-0.25", "3", "0.1", "1.5", "-7.3", "10", "255",
			"1e-3", "1e10", "0x1p-130", "0x1p31")
	case isComplex(t):
		return g.word("0", "1", "1i", "-2", "(0.5 - 3i)", "(0.1 + 0.7i)")
	}
	v := reflect.New(t).Elem()
	g.fill(v)
	if isSigned(t) {
		return strconv.FormatInt(v.Int(), 10)
	}
	return strconv.FormatUint(v.Uint(), 10)
}

// binary joins two operands, at most one of them constant, by one of the operators.
func (g *generator) binary(t reflect.Type, size int, operators ...string) string {
	x, y := g.expr(t, size), g.operand(t, size)
	if g.chance(25) {
		x, y = y, x
	}
	return fmt.Sprintf("(%s %s %s)", x, g.word(operators...), y)
}

// affine returns a sum of multiples of the ints that interval analysis can follow.
func (g *generator) affine() string {
	name := func() string { return g.pickVar(isLinear).name }
	sum := []string{name()}
	for range g.number(0, 1, 1, 1, 2, 2, 3) {
		sum = append(sum, g.word("+", "+", "-"), choose(g.dice, exprForms{
			{3, name},
			{4, func() string { return strconv.Itoa(g.between(1, 9)) }},
			{1, func() string { return strconv.Itoa(g.edge()) }},
			{2, func() string { return fmt.Sprintf("%d*%s", g.number(2, 3, 4, -2, 1000, 1<<24, 1<<30), name()) }},
			{1, func() string { return name() + "*" + name() }},
		}))
	}
	return "(" + strings.Join(sum, " ") + ")"
}

// condition returns a bool that varies freely, depends on indices alone, or is the same for all items.
func (g *generator) condition() string {
	write := func() string { return g.boolOp(g.between(0, 1)) }
	switch g.IntN(10) {
	case 0, 1:
		return g.among(isUniform, write)
	case 2, 3:
		return g.among(isLinear, write)
	}
	return write()
}

var comparisons = []string{"<", "<=", ">", ">=", "<", ">", "==", "!="}

// boolOp returns an expression of type bool, or an untyped one that defaults to it.
func (g *generator) boolOp(size int) string {
	return choose(g.dice, exprForms{
		{8, func() string { return g.binary(g.scalarType(isReal), size, comparisons...) }},
		{4, func() string { return fmt.Sprintf("(%s %s %s)", g.affine(), g.word(comparisons...), g.affine()) }},
		{4, func() string {
			return fmt.Sprintf("(%s%s %s 0)", g.integerExpr(size), g.word("&1", "&2", "&5", "%3", "%2"), g.word("==", "!="))
		}},
		{when(size > 0, 8), func() string { return g.binary(boolType, size, "&&", "||", "&&", "||", "!=") }},
		{1, func() string { return fmt.Sprintf("(!%s)", g.expr(boolType, size)) }},
		{2, func() string { return g.binary(g.valueType(), size, "==", "!=") }},
		{2, func() string { return g.guardedComparison(size) }},
		{2, func() string {
			p := g.pickVar(func(v *variable) bool { return isPointer(v.typ) })
			if p == nil {
				return ""
			}
			return fmt.Sprintf("(%s %s &%s)", p.name, g.word("==", "!="), g.target(exactly(p.typ.Elem())).text)
		}},
		{1, func() string {
			form := g.word("math.IsNaN(%s)", "math.IsInf(%s, 0)", "math.Signbit(lib.NotNaN(%s))", "cmp.Less(%s, 1)")
			return fmt.Sprintf(form, g.expr(float64Type, size))
		}},
	})
}
