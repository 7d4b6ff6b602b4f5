package kernelgen

import (
	"fmt"
	"reflect"
)

// arm may let the statement that is about to be written hold one operation that can panic.
func (g *generator) arm() { g.armed = g.hazards > 0 && !g.pure && g.chance(40) }

// risk reports whether the current statement may hold such an operation, which it then must.
func (g *generator) risk() bool {
	if !g.armed {
		return false
	}
	g.armed, g.mayPanic = false, true
	g.hazards--
	return true
}

// hazard returns a scalar whose evaluation panics for some values.
func (g *generator) hazard() place {
	g.risk()
	t := g.scalarType(isInteger)
	w := g.findWindow(isValue, anyVariable)
	input := g.pickVar(isInput)
	// scalar completes an expression of type typ.
	scalar := func(typ reflect.Type, format string, args ...any) place {
		return g.descend(place{fmt.Sprintf(format, args...), typ}, isScalar, 0)
	}
	// near returns an integer that is at most n, or a little more, or negative.
	near := func(n int) string { return fmt.Sprintf("%s%%%d", g.integerExpr(1), n+g.between(1, 2)) }
	return choose(g.dice, []option[place]{
		{3, func() place {
			return scalar(t, "(%s %s (%s >> %d))", g.value(t, 1), g.word("/", "%"), g.expr(t, 1), g.IntN(2))
		}},
		{2, func() place {
			return scalar(t, "(%s %s %s)", g.expr(t, 1), g.word("<<", ">>"), g.expr(g.scalarType(isSigned), 1))
		}},
		{1, func() place { return scalar(t, "lib.Require(%s, %s)", g.condition(), g.expr(t, 1)) }},
		{2, func() place {
			p := g.target(isValue)
			if p.text == "" {
				return p
			}
			return scalar(p.typ, "(*lib.Pick(%s, &%s, nil))", g.condition(), p.text)
		}},
		{3, func() place {
			p := g.findPlace(isArray, anyVariable, 0)
			if p.text == "" {
				return p
			}
			return scalar(p.typ.Elem(), "%s[%s]", p.text, near(p.typ.Len()))
		}},
		{when(w.text != "", 2), func() place { return scalar(w.typ.Elem(), "%s[%s]", w.text, near(w.minLen)) }},
		{when(w.text != "", 4), func() place {
			bounds := []string{near(w.minLen), near(w.minLen), near(w.minLen)}
			form := g.word("%[1]s:", ":%[1]s", "%[1]s:%[2]s", ":%[1]s:%[2]s", "%[1]s:%[2]s:%[3]s")
			return scalar(intType, "len(%s[%s])", w.text, fmt.Sprintf(form, bounds[0], bounds[1], bounds[2]))
		}},
		{when(w.text != "", 1), func() place {
			n := g.between(1, w.minLen)
			return scalar(w.typ.Elem(), "[%d]%s(%s[%s&1:])[0]", n, g.spell(w.typ.Elem()), w.text, g.integerExpr(1))
		}},
		{when(input != nil, 4), func() place { return scalar(input.typ.Elem(), "%s[%s]", input.name, g.affine()) }},
		{when(input != nil, 8), func() place {
			v := g.buffer(g.elementType(), g.unsafeLayout())
			return g.descend(g.element(v, 0), isScalar, 0)
		}},
	})
}

func (g *generator) explicitPanic() bool {
	if !g.risk() {
		return false
	}
	g.emit("if %s && %s {", g.condition(), g.condition())
	g.emit("panic(%q)", g.fresh("failure "))
	g.emit("}")
	return true
}

// isInput reports whether v is a slice argument that an item may read anywhere.
func isInput(v *variable) bool { return v.layout != nil && !v.layout.private }

// A guard is a condition on an index %[1]s and a slice %[2]s.
type guard struct {
	inside, outside string   // each the other's negation
	reach           []string // what can be added to the index when it is inside
}

var (
	soundGuards = []guard{
		{"%[1]s >= 0 && %[1]s < len(%[2]s)", "%[1]s < 0 || %[1]s >= len(%[2]s)", []string{""}},
		{"len(%[2]s)-1 >= %[1]s && -1 < %[1]s", "len(%[2]s) <= %[1]s || 0 > %[1]s", []string{""}},
		{"uint(%[1]s) < uint(len(%[2]s))", "uint(%[1]s) >= uint(len(%[2]s))", []string{""}},
		{"%[1]s > 0 && %[1]s < len(%[2]s)-1", "%[1]s < 1 || %[1]s > len(%[2]s)-2", []string{"-1", "", "+1"}},
		{"%[1]s > 1 && %[1]s <= len(%[2]s)", "!(%[1]s >= 2) || %[1]s > len(%[2]s)", []string{"-2", "-1"}},
	}
	// Each of these lets through an index that is out of range.
	leakyGuards = []guard{
		{"%[1]s >= 0 && %[1]s <= len(%[2]s)", "%[1]s < 0 || %[1]s > len(%[2]s)", []string{""}},
		{"%[1]s >= 0 && %[1]s < len(%[2]s)", "%[1]s < 0 || %[1]s >= len(%[2]s)", []string{"-1"}},
		{"%[1]s > 0 && %[1]s < len(%[2]s)", "%[1]s <= 0 || %[1]s >= len(%[2]s)", []string{"+1"}},
		{"%[1]s >= 0 || %[1]s < len(%[2]s)", "%[1]s < 0 && %[1]s >= len(%[2]s)", []string{""}},
		{"%[1]s < len(%[2]s)", "%[1]s >= len(%[2]s)", []string{""}},
		{"%[1]s >= 0 && %[1]s+1 < len(%[2]s)", "%[1]s < 0 || %[1]s+1 >= len(%[2]s)", []string{"+2"}},
		{"uint32(%[1]s) < uint32(len(%[2]s))", "uint32(%[1]s) >= uint32(len(%[2]s))", []string{""}},
	}
)

// boundaryIndex returns an affine index that often crosses an end of v.
func (g *generator) boundaryIndex(v *variable) string {
	switch g.IntN(4) {
	case 0:
		return fmt.Sprintf("(len(%s) - i + %d)", v.name, g.between(-2, 2))
	case 1:
		return fmt.Sprintf("(%s + %d)", v.layout.index("0"), g.between(-3, 9))
	}
	return g.affine()
}

// guardedComparison reads an input behind && or ||.
func (g *generator) guardedComparison(size int) string {
	v := g.pickVar(func(v *variable) bool { return isInput(v) && isReal(v.typ.Elem()) })
	if v == nil {
		return ""
	}
	guard, index := pick(g.dice, soundGuards), g.boundaryIndex(v)
	test := fmt.Sprintf(g.word(guard.inside+" &&", guard.outside+" ||"), index, v.name)
	return fmt.Sprintf("(%s %s[%s%s] %s %s)",
		test, v.name, index, g.word(guard.reach...), g.word(comparisons...), g.operand(v.typ.Elem(), size))
}

// guardedRead reads an input inside an if statement that checks the index.
func (g *generator) guardedRead() bool {
	v := g.pickVar(isInput)
	if v == nil {
		return false
	}
	guard := pick(g.dice, soundGuards)
	if g.risk() {
		guard = pick(g.dice, leakyGuards)
	}
	j := g.fresh("j")
	if g.chance(60) {
		g.emit("if %s := %s; %s {", j, g.boundaryIndex(v), fmt.Sprintf(guard.inside, j, v.name))
	} else {
		g.emit("if %s := %s; %s {", j, g.boundaryIndex(v), fmt.Sprintf(guard.outside, j, v.name))
		g.emit("h++")
		g.emit("} else {")
	}
	g.block(func() {
		g.addLinear(j, false)
		for _, reach := range guard.reach {
			g.part(func() { g.define(v.typ.Elem(), fmt.Sprintf("%s[%s%s]", v.name, j, reach)) })
		}
		g.statements(g.IntN(2))
	})
	g.emit("}")
	return true
}
