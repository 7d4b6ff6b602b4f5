package kernelgen

import (
	"fmt"
	"reflect"
	"strconv"
)

func (g *generator) integerOp(t reflect.Type, size int) string {
	return choose(g.dice, exprForms{
		{12, func() string { return g.binary(t, size, "+", "+", "-", "-", "*", "*", "&", "|", "^", "&^") }},
		{4, func() string { return fmt.Sprintf("(%s %s %s)", g.expr(t, size), g.word("/", "%"), g.divisor(t, size)) }},
		{4, func() string {
			return fmt.Sprintf("(%s %s %s)", g.expr(t, size), g.word("<<", ">>"), g.shiftCount(t, size))
		}},
		{1, func() string { return fmt.Sprintf("(%s%s)", g.word("-", "^"), g.expr(t, size)) }},
		{2, func() string { return g.convert(t, g.bitsCall(size)) }},
		{when(t == intType, 4), func() string { return g.among(isLinear, func() string { return g.expr(t, size+1) }) }},
		{1, func() string { return g.convert(t, g.integerCall(size)) }},
	})
}

// divisor returns an integer that is not zero.
func (g *generator) divisor(t reflect.Type, size int) string {
	return choose(g.dice, exprForms{
		{4, func() string { return strconv.Itoa(g.number(1, 2, 3, 4, 5, 7, 8, 10, 16, 32, 60, 64, 127)) }},
		{when(isSigned(t), 1), func() string { return strconv.Itoa(g.number(-1, -2, -3, -7, -8, -128)) }},
		{2, func() string {
			if c := g.constant(t); c != "0" {
				return c
			}
			return ""
		}},
		{3, func() string { return fmt.Sprintf("(%s | 1)", g.expr(t, size)) }},
		{1, func() string { return fmt.Sprintf("max(%s, 1)", g.expr(t, size)) }},
		{1, func() string { return fmt.Sprintf("cmp.Or(%s, 3)", g.expr(t, size)) }},
	})
}

// shiftCount returns an integer that is not negative, often near the width of t.
func (g *generator) shiftCount(t reflect.Type, size int) string {
	return choose(g.dice, exprForms{
		{4, func() string { return strconv.Itoa(g.IntN(t.Bits())) }},
		{2, func() string { return strconv.Itoa(g.number(1, 2, 31, 32, t.Bits()-1, t.Bits(), t.Bits()+1)) }},
		{3, func() string { return fmt.Sprintf("(%s & %d)", g.integerExpr(size), g.number(3, 7, 31, 63, 127)) }},
		{2, func() string { return fmt.Sprintf("%s(%s)", g.word("uint8", "uint32", "uint64"), g.integerExpr(size)) }},
	})
}

var wordTypes = typesOf(uint8(0), uint16(0), uint32(0), uint64(0), uint(0))

func (g *generator) bitsCall(size int) place {
	t := pick(g.dice, wordTypes)
	width, x := t.Name()[len("uint"):], g.expr(t, size)
	switch n := g.IntN(7); {
	case n < 4:
		return place{fmt.Sprintf("bits.%s%s(%s)", g.word("OnesCount", "LeadingZeros", "TrailingZeros", "Len"), width, x), intType}
	case n < 5:
		return place{fmt.Sprintf("bits.RotateLeft%s(%s, %s)", width, x, g.operand(intType, size)), t}
	case n < 6 && t.Size() > 1:
		return place{fmt.Sprintf("bits.ReverseBytes%s(%s)", width, x), t}
	}
	return place{fmt.Sprintf("bits.Reverse%s(%s)", width, x), t}
}

// integerCall returns an integer that a function makes of another kind of value.
func (g *generator) integerCall(size int) place {
	switch g.IntN(5) {
	case 0:
		return place{fmt.Sprintf("math.Float32bits(lib.NotNaN(%s))", g.expr(float32Type, size)), uint32Type}
	case 1:
		return place{fmt.Sprintf("cmp.Compare(%s)", g.list(g.scalarType(isReal), 2, size)), intType}
	case 2:
		return place{fmt.Sprintf("lib.Prime(%s)", g.expr(uint32Type, size)), uint32Type}
	}
	t := g.aggregates[0]
	if !t.Implements(hasherType) {
		return place{fmt.Sprintf("lib.Bits(%s)", g.expr(float64Type, size)), uint64Type}
	}
	form := g.word("%s.Hash()", "lib.HashOf(%s)", "lib.HashOfType(%s)", "lib.Hasher(%s).Hash()", g.spell(t)+".Hash(%s)")
	return place{fmt.Sprintf(form, g.expr(t, size)), uint64Type}
}

func (g *generator) floatOp(t reflect.Type, size int) string {
	wide := func() string { return g.cast(float64Type, t, g.expr(t, size)) }
	call := func(format string, args ...any) string { return g.cast(t, float64Type, fmt.Sprintf(format, args...)) }
	return choose(g.dice, exprForms{
		{48, func() string { return g.binary(t, size, "+", "+", "-", "*", "*", "/") }},
		{3, func() string { return fmt.Sprintf("(-%s)", g.expr(t, size)) }},
		{9, func() string {
			return call("math.%s(%s)", g.word("Abs", "Sqrt", "Floor", "Ceil", "Trunc", "Round", "RoundToEven"), wide())
		}},
		{2, func() string {
			return call("math.%s(%s, %s)", g.word("Max", "Min", "Dim", "Nextafter"), wide(), wide())
		}},
		{2, func() string { return call("math.Copysign(%s, lib.NotNaN(%s))", wide(), wide()) }},
		{2, func() string { return call("math.FMA(%s, %s, %s)", wide(), wide(), wide()) }},
		{1, func() string { return call("math.Ldexp(%s, int(int8(%s)))", wide(), g.integerExpr(size)) }},
		{1, func() string {
			// The time these take grows with the quotient.
			return call("math.%s(min(max(%s, -1e4), 1e4), %s)", g.word("Mod", "Remainder"), wide(), g.word("3", "-0.7", "2.5"))
		}},
		{1, func() string {
			return g.cast(t, float32Type, fmt.Sprintf("math.Float32frombits(%s)", g.expr(uint32Type, size)))
		}},
	})
}

func (g *generator) complexOp(t reflect.Type, size int) string {
	return choose(g.dice, exprForms{
		{6, func() string { return g.binary(t, size, "+", "-", "*") }},
		// Where a divisor is NaN+Inf·i, the sign of the NaN decides that of a zero in the quotient.
		{2, func() string { return fmt.Sprintf("(%s / lib.NotNaN(%s))", g.expr(t, size), g.expr(t, size)) }},
		{1, func() string { return fmt.Sprintf("(-%s)", g.expr(t, size)) }},
		{3, func() string {
			return fmt.Sprintf("%s(complex(%s, %s))", g.spell(t), g.expr(partType(t), size), g.value(partType(t), size))
		}},
	})
}
