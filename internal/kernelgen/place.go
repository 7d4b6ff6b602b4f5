package kernelgen

import (
	"fmt"
	"reflect"
	"strconv"
)

// A place is a variable, or a field or element of one. Evaluating it has no effect.
type place struct {
	text string
	typ  reflect.Type
}

func (v *variable) writable() bool {
	if isSlice(v.typ) {
		return !v.readOnly
	}
	return !v.fixed
}

func anyVariable(*variable) bool { return true }

// writableFrom accepts the variables that something declared at the given depth may point into.
func writableFrom(depth int) func(*variable) bool {
	return func(v *variable) bool { return v.writable() && v.depth <= depth }
}

// findPlace returns a place whose type is in want, in a variable that keep accepts. Its text is
// empty if there is none. Indices in it are expressions of the given size.
func (g *generator) findPlace(want typeSet, keep func(*variable) bool, size int) place {
	found := filter(g.vars, func(v *variable) bool { return keep(v) && holds(v.typ, want) })
	if len(found) == 0 {
		return place{}
	}
	// The larger of two draws favours what was declared last.
	v := found[max(g.IntN(len(found)), g.IntN(len(found)))]
	if isSlice(v.typ) {
		return g.descend(g.element(v, size), want, size)
	}
	return g.descend(g.root(v), want, size)
}

// target returns a place to write.
func (g *generator) target(want typeSet) place { return g.findPlace(want, (*variable).writable, 1) }

// root returns the value that v is or refers to.
func (g *generator) root(v *variable) place {
	switch {
	case isPointer(v.typ):
		return place{"(*" + v.name + ")", v.typ.Elem()}
	case isSlice(v.typ):
		return g.element(v, 0)
	}
	return place{v.name, v.typ}
}

// descend returns p or a part of it, whose type is in want.
func (g *generator) descend(p place, want typeSet, size int) place {
	var fields []reflect.StructField
	if p.typ.Kind() == reflect.Struct {
		fields = filter(reflect.VisibleFields(p.typ), func(f reflect.StructField) bool { return holds(f.Type, want) })
	}
	switch {
	case want(p.typ) && g.chance(35):
	case len(fields) > 0:
		f := pick(g.dice, fields)
		return g.descend(place{p.text + "." + f.Name, f.Type}, want, size)
	case isArray(p.typ) && holds(p.typ.Elem(), want):
		return g.descend(place{fmt.Sprintf("%s[%s]", p.text, g.index(p.typ.Len(), size)), p.typ.Elem()}, want, size)
	}
	return p
}

// element returns an element of the slice v that the item may touch.
func (g *generator) element(v *variable, size int) place {
	anywhere := size > 0 && (v.layout == nil || !v.layout.private)
	index := choose(g.dice, exprForms{
		{when(v.layout != nil, 12), func() string { return v.layout.index(g.intIndex(v.layout.cells, size)) }},
		{when(v.layout == nil, 6), func() string { return g.index(v.minLen, size) }},
		{when(anywhere, 2), func() string {
			return fmt.Sprintf("uint(%s)%%uint(len(%s))", g.integerExpr(size-1), v.name)
		}},
		{when(anywhere, 2), func() string { return fmt.Sprintf("min(max(%s, 0), len(%s)-1)", g.affine(), v.name) }},
		{when(anywhere, 1), func() string { return fmt.Sprintf("len(%s)-1", v.name) }},
	})
	return place{fmt.Sprintf("%s[%s]", v.name, index), v.typ.Elem()}
}

// index returns an integer of any type from 0 up to but not including n.
func (g *generator) index(n, size int) string {
	if n > 1 && size > 0 && g.chance(25) {
		return fmt.Sprintf("%s(%s)%%%d", g.word("uint8", "uint16", "uint32", "uint64"), g.integerExpr(size-1), n)
	}
	return g.intIndex(n, size)
}

// intIndex returns an int from 0 up to but not including n.
func (g *generator) intIndex(n, size int) string {
	counter := g.pickVar(func(v *variable) bool { return v.limit > 0 && v.limit <= n })
	varies := n > 1 && size > 0
	return choose(g.dice, exprForms{
		{6, func() string { return strconv.Itoa(g.IntN(n)) }},
		{when(counter != nil, 8), func() string { return counter.name }},
		{when(counter != nil, 3), func() string { return fmt.Sprintf("(%s+%d)", counter.name, n-counter.limit) }},
		{when(counter != nil, 2), func() string { return fmt.Sprintf("(%d-%s)", n-1, counter.name) }},
		{when(varies, 4), func() string { return fmt.Sprintf("(%s&%d)", g.expr(intType, size-1), n-1) }},
		{when(varies, 1), func() string { return fmt.Sprintf("((%[1]s%%%[2]d+%[2]d)%%%[2]d)", g.affine(), n) }},
		{when(varies, 1), func() string { return fmt.Sprintf("max(0, min(%s, %d))", g.expr(intType, size-1), n-1) }},
	})
}

// A window is a slice expression that does not panic.
type window struct {
	place
	minLen, maxLen int // minLen is at least 1
	readOnly       bool
}

// findWindow returns a slice of elements in want, of a variable that keep accepts. Its text is
// empty if there is none.
func (g *generator) findWindow(want typeSet, keep func(*variable) bool) window {
	array := func(t reflect.Type) bool { return isArray(t) && want(t.Elem()) }
	v := g.pickVar(func(v *variable) bool {
		if isSlice(v.typ) && want(v.typ.Elem()) {
			return keep(v) && (v.layout == nil || v.layout.adjacent)
		}
		return keep(v) && v.writable() && holds(v.typ, array)
	})
	switch {
	case v == nil:
		return window{}
	case !isSlice(v.typ) || !want(v.typ.Elem()):
		p := g.descend(g.root(v), array, 1)
		n := p.typ.Len()
		return g.reslice(window{place{p.text, reflect.SliceOf(p.typ.Elem())}, n, n, false})
	case v.layout == nil:
		return g.reslice(window{place{v.name, v.typ}, v.minLen, v.maxLen, v.readOnly})
	}
	l := v.layout
	text := fmt.Sprintf("%s[%s:%s]", v.name, l.index("0"), l.index(strconv.Itoa(l.cells)))
	if g.chance(40) {
		text = fmt.Sprintf("%s[%s:][:%d]", v.name, l.index("0"), l.cells)
	}
	w := window{place{text, v.typ}, l.cells, l.cells, v.readOnly}
	if g.chance(30) {
		return g.reslice(w)
	}
	return w
}

// reslice returns all or some of w.
func (g *generator) reslice(w window) window {
	lo := g.IntN(w.minLen)
	hi := g.between(lo+1, w.minLen)
	switch g.IntN(6) {
	case 0:
		w.text += fmt.Sprintf("[%d:%d]", lo, hi)
		w.minLen, w.maxLen = hi-lo, hi-lo
	case 1:
		w.text += fmt.Sprintf("[%d:%d:%d]", lo, hi, g.between(hi, w.minLen))
		w.minLen, w.maxLen = hi-lo, hi-lo
	case 2:
		w.text += fmt.Sprintf("[%s:]", g.index(lo+1, 1))
		w.minLen -= lo
	case 3:
		w.text += fmt.Sprintf("[:%d+%s]", lo+1, g.intIndex(hi-lo, 1))
		w.minLen, w.maxLen = lo+1, hi
	default:
		w.text += "[:]"
	}
	return w
}
