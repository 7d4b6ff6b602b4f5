package kernelgen

import (
	"fmt"
	"reflect"
	"strconv"
)

// Limits on the size and running time of a kernel.
const (
	maxDepth = 5   // of blocks
	maxTrips = 72  // the product of nested loops' trip counts
	maxCost  = 300 // the statements that one call or hidden loop may add to a run
)

func (g *generator) statements(n int) {
	for range n {
		g.statement()
	}
}

// body writes a block of a few statements.
func (g *generator) body() { g.block(func() { g.statements(g.bodyLength()) }) }

func (g *generator) bodyLength() int { return max(1, min(g.number(1, 1, 2, 2, 3), g.budget)) }

func (g *generator) statement() {
	g.budget--
	nests := g.budget > 0 && g.depth < maxDepth
	forms := stmtForms{
		{8, g.declareValue},
		{16, g.assign},
		{2, g.assignTwo},
		{3, g.storeRun},
		{1, g.loadRun},
		{3, g.declarePointer},
		{3, g.declareSlice},
		{5, g.redirect},
		{3, g.copyOrClear},
		{1, g.wideArithmetic},
		{3, g.stir},
		{1, g.tally},
		{6, g.callStatement},
		{when(nests, 3), g.declareHelper},
		{when(nests, 2), g.declareClosure},
		{when(nests, 9), g.ifStatement},
		{when(nests, 3), g.switchStatement},
		{when(nests, 12), g.loop},
		{when(nests, 3), g.guardedRead},
		{when(nests, 1), g.forwardGoto},
		{when(len(g.targets) > 0, 12), g.jump},
		{1, g.earlyReturn},
		{3, g.explicitPanic},
		{when(g.grouped, 4), g.deviceAtomic},
	}
	// A kernel that overuses a few forms finds what an even mixture does not.
	for i := range forms {
		if i == len(g.taste) {
			g.taste = append(g.taste, g.number(1, 2, 2, 2, 8))
		}
		forms[i].weight *= g.taste[i]
	}
	g.arm()
	g.part(func() { choose(g.dice, forms) })
	g.armed = false
}

func (g *generator) exprSize() int { return g.number(1, 1, 2, 2, 3) }

func (g *generator) declareValue() bool {
	t := g.valueType()
	if g.chance(10) {
		name := g.fresh("v")
		g.emit("var %s %s", name, g.spell(t))
		g.add(&variable{name: name, typ: t, local: true})
		return true
	}
	g.define(t, g.value(t, g.exprSize()))
	return true
}

func (g *generator) assign() bool {
	p := g.target(isValue)
	if p.text == "" {
		return false
	}
	g.assignTo(p, g.exprSize())
	return true
}

func (g *generator) assignTo(p place, size int) {
	t := p.typ
	g.emit("%s%s", p.text, choose(g.dice, exprForms{
		{10, func() string { return " = " + g.value(t, size) }},
		{when(isNumber(t), 8), func() string { return g.word(" += ", " += ", " -= ", " *= ") + g.operand(t, size) }},
		{when(isNumber(t), 1), func() string { return g.word("++", "--") }},
		{when(isInteger(t), 3), func() string { return g.word(" ^= ", " |= ", " &= ", " &^= ") + g.operand(t, size) }},
		{when(isInteger(t), 1), func() string { return g.word(" /= ", " %= ") + g.divisor(t, size) }},
		{when(isInteger(t), 1), func() string { return g.word(" <<= ", " >>= ") + g.shiftCount(t, size) }},
	}))
}

func (g *generator) assignTwo() bool {
	p := g.target(isValue)
	if p.text == "" {
		return false
	}
	switch q := g.target(exactly(p.typ)); g.IntN(3) {
	case 0:
		g.emit("%[1]s, %[2]s = %[2]s, %[1]s", p.text, q.text)
	case 1:
		g.emit("lib.Swap(&%s, &%s)", p.text, q.text)
	default:
		q = g.target(isScalar)
		g.emit("%s, %s = %s, %s", p.text, q.text, g.value(p.typ, 1), g.value(q.typ, 1))
	}
	return true
}

// cells returns all or most of an item's cells of v, usually in order.
func (g *generator) cells(v *variable) []place {
	cells := make([]place, v.layout.cells)
	for i := range cells {
		cells[i] = place{fmt.Sprintf("%s[%s]", v.name, v.layout.index(strconv.Itoa(i))), v.typ.Elem()}
	}
	if g.chance(25) {
		g.Shuffle(len(cells), func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
	}
	if len(cells) > 4 && g.chance(70) || g.chance(15) {
		return cells[g.IntN(len(cells)):]
	}
	return cells
}

// runSlice returns a slice argument that keep accepts or, if the statement may panic, a new one that
// can be too short. It returns nil inside a helper.
func (g *generator) runSlice(keep func(*variable) bool) *variable {
	v := g.pickVar(func(v *variable) bool { return v.layout != nil && keep(v) })
	if v != nil && g.risk() {
		return g.buffer(v.typ.Elem(), g.unsafeLayout())
	}
	return v
}

// storeRun writes an item's cells one after another.
func (g *generator) storeRun() bool {
	v := g.runSlice((*variable).writable)
	if v == nil {
		return false
	}
	cells := g.cells(v)
	for _, cell := range cells {
		g.part(func() { g.assignTo(cell, min(g.exprSize(), 4/len(cells))) })
	}
	return true
}

// loadRun reads an item's cells one after another.
func (g *generator) loadRun() bool {
	v := g.runSlice(anyVariable)
	if v == nil {
		return false
	}
	for _, cell := range g.cells(v) {
		g.part(func() { g.define(cell.typ, cell.text) })
	}
	return true
}

// address returns a pointer to a place in want, sometimes one of two, that something declared at the
// given depth may hold.
func (g *generator) address(want typeSet, depth int) place {
	p := g.findPlace(want, writableFrom(depth), 1)
	if p.text == "" {
		return p
	}
	text := "&" + p.text
	if g.chance(40) {
		// The pointers may pass through a struct or an array.
		form := g.word("lib.Pick(%[1]s, %[2]s, &%[3]s)", "lib.Pick(%[1]s, %[2]s, &%[3]s)",
			"lib.PairOf(%[2]s, &%[3]s).Choose(%[1]s)", "([2]*%[4]s{%[2]s, &%[3]s})[lib.Pick(%[1]s, 0, 1)]")
		other := g.findPlace(exactly(p.typ), writableFrom(depth), 1)
		text = fmt.Sprintf(form, g.condition(), text, other.text, g.spell(p.typ))
	}
	return place{text, reflect.PointerTo(p.typ)}
}

func (g *generator) declarePointer() bool {
	p := g.address(isValue, g.depth)
	if p.text == "" {
		return false
	}
	g.assignTo(g.descend(g.root(g.define(p.typ, p.text)), isValue, 1), 1)
	return true
}

func (g *generator) declareSlice() bool {
	w := g.findWindow(isValue, anyVariable)
	if w.text == "" {
		return false
	}
	if g.chance(10) {
		n := g.between(1, 4)
		w = window{place{fmt.Sprintf("%s{%s}", g.spell(w.typ), g.list(w.typ.Elem(), n, 0)), w.typ}, n, n, false}
	}
	v := g.define(w.typ, w.text)
	v.minLen, v.maxLen, v.readOnly = g.between(1, w.minLen), w.maxLen+g.IntN(4), w.readOnly
	return true
}

// redirect makes a pointer or slice refer to something else, under a condition.
func (g *generator) redirect() bool {
	v := g.pickVar(func(v *variable) bool { return v.local && !isValue(v.typ) })
	if v == nil {
		return false
	}
	var to string
	if isPointer(v.typ) {
		to = g.address(exactly(v.typ.Elem()), v.depth).text
	} else {
		w := g.findWindow(exactly(v.typ.Elem()), func(u *variable) bool {
			return u.depth <= v.depth && (v.readOnly || u.writable())
		})
		if w.minLen < v.minLen || w.maxLen > v.maxLen {
			return false
		}
		to = w.text
	}
	g.armed = false
	g.emit("if %s {", g.condition())
	g.emit("%s = %s", v.name, to)
	g.emit("}")
	return true
}

func (g *generator) copyOrClear() bool {
	to := g.findWindow(isValue, (*variable).writable)
	if to.text == "" || g.trips*to.maxLen > maxCost {
		return false
	}
	if g.chance(25) {
		g.emit("clear(%s)", to.text)
	} else {
		g.mix(fmt.Sprintf("uint64(copy(%s, %s))", to.text, g.findWindow(exactly(to.typ.Elem()), anyVariable).text))
	}
	return true
}

// wideArithmetic calls a function of math/bits that has two results.
func (g *generator) wideArithmetic() bool {
	t := pick(g.dice, wordTypes[2:])
	width, operands := t.Name()[len("uint"):], g.list(t, 2, 1)
	call := fmt.Sprintf("bits.Mul%s(%s)", width, operands)
	if g.chance(50) {
		call = fmt.Sprintf("bits.%s%s(%s, %s&1)", g.word("Add", "Sub"), width, operands, g.expr(t, 0))
	}
	g.defineAll([]reflect.Type{t, t}, call)
	return true
}
