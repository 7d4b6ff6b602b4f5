package kernelgen

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A target is a labelled statement that the code being written may jump to or out of.
type target struct {
	label string
	kind  targetKind
}

type targetKind int

const (
	loopTarget targetKind = iota
	switchTarget
	gotoTarget
)

// labelled writes a label, which is dropped later if nothing uses it.
func (g *generator) labelled(kind targetKind) target {
	t := target{g.fresh("L"), kind}
	g.emit("%s:", t.label)
	return t
}

func (g *generator) enter(t target) { g.targets = append(slices.Clip(g.targets), t) }

func (g *generator) ifStatement() bool {
	g.emit("if %s {", g.condition())
	g.body()
	if g.budget > 0 && g.chance(20) {
		g.emit("} else if %s {", g.condition())
		g.body()
	}
	if g.budget > 0 && g.chance(45) {
		g.emit("} else {")
		g.body()
	}
	g.emit("}")
	return true
}

func (g *generator) switchStatement() bool {
	self := g.labelled(switchTarget)
	values, tagged := g.Perm(8), g.chance(70)
	if tagged {
		g.emit("switch %s %s {", g.integerExpr(1), g.word("& 7", "% 5", "& 3"))
	} else {
		g.emit("switch {")
	}
	clauses := g.between(2, 4)
	fallback := g.IntN(clauses + 1)
	for i := range clauses {
		switch {
		case i == fallback:
			g.emit("default:")
		case !tagged:
			g.emit("case %s:", g.condition())
		case g.chance(50):
			g.emit("case %d, %d:", values[i], values[i+4])
		default:
			g.emit("case %d:", values[i])
		}
		g.block(func() {
			g.enter(self)
			g.statement()
		})
		if i < clauses-1 && g.chance(25) {
			g.part(func() { g.emit("fallthrough") })
		}
	}
	g.emit("}")
	return true
}

// jump writes a conditional break, continue or goto.
func (g *generator) jump() bool {
	i := g.IntN(len(g.targets))
	to, keyword := g.targets[i], "break"
	switch {
	case to.kind == gotoTarget:
		keyword = "goto"
	case to.kind == loopTarget && g.chance(50):
		keyword = "continue"
	}
	g.emit("if %s {", g.condition())
	if g.chance(30) {
		g.part(func() { g.assign() })
	}
	if to.kind != gotoTarget && i == len(g.targets)-1 && g.chance(80) {
		g.emit("%s", keyword)
	} else {
		g.emit("%s %s", keyword, to.label)
	}
	g.emit("}")
	return true
}

func (g *generator) earlyReturn() bool {
	// Most items should go on, or the rest of the function would test little.
	g.emit("if %s && %s&3 == 1 {", g.condition(), g.integerExpr(0))
	g.armed = false
	g.leave()
	g.emit("}")
	return true
}

func (g *generator) forwardGoto() bool {
	end := target{g.fresh("L"), gotoTarget}
	g.emit("{")
	g.block(func() {
		g.enter(end)
		g.statement()
		g.part(func() { g.jump() })
		g.statement()
	})
	g.emit("}")
	g.emit("%s:", end.label)
	g.emit("h ^= h >> 7")
	return true
}

func (g *generator) loop() bool {
	room := maxTrips / g.trips
	if room < 2 {
		return false
	}
	n := min(room, g.number(2, 3, 4, 4, 5, 7, 8, 9, 16, 33))
	if p := g.findPlace(isArray, anyVariable, 0); p.text != "" && p.typ.Len() <= room && g.chance(40) {
		n = p.typ.Len()
	}
	return choose(g.dice, stmtForms{
		{6, func() bool { return g.countingLoop(n) }},
		{3, func() bool { return g.offsetLoop(min(n, 9)) }},
		{3, func() bool { return g.rangeOverCount(n) }},
		{4, func() bool { return g.rangeOverElements(room) }},
		{2, func() bool { return g.whileLoop(n) }},
		{1, func() bool { return g.gotoLoop(n) }},
		{when(room >= 8, 2), g.inputLoop},
	})
}

// forStatement writes a loop that runs at most trips times. Start declares the loop's variables and
// writes the first statements of its body.
func (g *generator) forStatement(header string, trips int, start func()) bool {
	self := g.labelled(loopTarget)
	g.emit("%s {", strings.TrimSpace("for "+header))
	g.block(func() {
		g.trips *= trips
		g.armed = false
		start()
		g.enter(self)
		g.statements(g.bodyLength())
	})
	g.emit("}")
	return true
}

// bound returns an int that is at most n: a constant, or one that is the same for all items, or not.
func (g *generator) bound(n int) string {
	return choose(g.dice, exprForms{
		{5, func() string { return strconv.Itoa(n) }},
		{3, func() string { return g.among(isUniform, func() string { return g.intIndex(n+1, 1) }) }},
		{3, func() string { return g.intIndex(n+1, 2) }},
		{2, func() string { return fmt.Sprintf("min(%s, %d)", g.affine(), n) }},
	})
}

func (g *generator) counter(name string, limit int) func() {
	return func() { g.addLinear(name, false).limit = limit }
}

// countingLoop counts up or down among the ints from 0 up to n.
func (g *generator) countingLoop(n int) bool {
	j, step := g.fresh("j"), g.number(1, 1, 1, 2, 3)
	var header string
	switch from, to := g.word("0", "0", "1", g.intIndex(3, 1)), g.bound(n); g.IntN(6) {
	case 0:
		header = fmt.Sprintf("%[1]s := %[3]s - 1; %[1]s >= %[2]s; %[1]s -= %[4]d", j, from, fmt.Sprintf("max(%s, -1)", to), step)
	case 1:
		header = fmt.Sprintf("%[1]s := %[2]d; %[1]s > %[3]s; %[1]s--", j, n-1, from)
	case 2:
		header = fmt.Sprintf("%[1]s := %[2]s; %[1]s <= %[3]s; %[1]s += %[4]d", j, from, g.bound(n-1), step)
	case 3:
		header = fmt.Sprintf("%[1]s := 1; %[1]s < %[2]s; %[1]s %[3]s", j, to, g.word("*= 2", "<<= 1", "+= "+j+"/2 + 1"))
	default:
		header = fmt.Sprintf("%[1]s := %[2]s; %[1]s < %[3]s; %[1]s += %[4]d", j, from, to, step)
	}
	return g.forStatement(header, n, g.counter(j, n))
}

// offsetLoop takes up to n steps from anywhere, so that its counter may wrap around.
func (g *generator) offsetLoop(n int) bool {
	j, end, t := g.fresh("j"), g.fresh("end"), g.scalarType(isInteger)
	from := g.convert(t, place{g.affine(), intType})
	if g.chance(30) {
		from = fmt.Sprintf("lib.Sum[%s](%s)", g.spell(t), g.constant(t))
	}
	form := g.word(
		"%[1]s, %[2]s := %[3]s, %[3]s+%[4]d; %[1]s < %[2]s; %[1]s++",
		"%[1]s, %[2]s := %[3]s, %[3]s-%[4]d; %[1]s > %[2]s; %[1]s--",
		"%[1]s, %[2]s := %[3]s, %[3]s+3*%[4]d; %[1]s != %[2]s; %[1]s += 3",
		"%[1]s, %[2]s := %[3]s, %[3]s+%[4]d; %[1]s != %[2]s && %[2]s != %[1]s-1; %[1]s, %[2]s = %[1]s+1, %[2]s-1")
	return g.forStatement(fmt.Sprintf(form, j, end, from, n), n, func() {
		g.add(&variable{name: j, typ: t, local: true, fixed: true, linear: t == intType})
	})
}

func (g *generator) rangeOverCount(n int) bool {
	over := fmt.Sprintf(g.word("%s", "%s", "lib.Upto(%s)"), g.bound(n))
	if g.chance(15) {
		return g.forStatement("range "+over, n, func() {})
	}
	j := g.fresh("j")
	return g.forStatement(j+" := range "+over, n, func() {
		g.emit("_ = %s", j)
		g.counter(j, n)()
	})
}

// rangeOverElements ranges over a copy of an array, a pointer to one, a slice or an iterator.
func (g *generator) rangeOverElements(room int) bool {
	var over string
	var elem reflect.Type
	var n int
	if p := g.target(isArray); p.text != "" && g.chance(40) {
		over, elem, n = g.word("", "", "&")+p.text, p.typ.Elem(), p.typ.Len()
	} else if w := g.findWindow(isValue, anyVariable); w.text != "" {
		over, elem, n = fmt.Sprintf(g.word("%s", "%s", "lib.Backward(%s)"), w.text), w.typ.Elem(), w.maxLen
	}
	if over == "" || n > room {
		return false
	}
	j, v := g.fresh("j"), g.fresh("v")
	return g.forStatement(fmt.Sprintf("%s, %s := range %s", j, v, over), n, func() {
		g.emit("_ = %s", j)
		g.counter(j, n)()
		g.add(&variable{name: v, typ: elem, local: true})
	})
}

// whileLoop has a condition alone, or none. Its fuel burns first, where no continue can skip it.
func (g *generator) whileLoop(n int) bool {
	fuel := g.fresh("fuel")
	g.emit("%s := %s", fuel, g.bound(n))
	if g.chance(50) {
		header := fmt.Sprintf("%s > 0 && (%s || %[1]s&1 == 0)", fuel, g.condition())
		return g.forStatement(header, n, func() { g.emit("%s--", fuel) })
	}
	return g.forStatement("", n, func() {
		g.emit("if %s <= 0 {", fuel)
		g.emit("break")
		g.emit("}")
		g.emit("%s--", fuel)
	})
}

func (g *generator) gotoLoop(n int) bool {
	fuel := g.fresh("fuel")
	g.emit("%s := %s", fuel, g.bound(n))
	top := g.labelled(gotoTarget)
	g.emit("{")
	g.block(func() {
		g.trips *= n
		g.statements(g.bodyLength())
	})
	g.emit("}")
	g.emit("if %s > 1 {", fuel)
	g.emit("%s--", fuel)
	g.emit("goto %s", top.label)
	g.emit("}")
	return true
}

// inputLoop walks over some of an input, and if the statement may panic, one element too far.
func (g *generator) inputLoop() bool {
	v := g.pickVar(isInput)
	if v == nil {
		return false
	}
	forms := []string{
		"%[1]s := i; %[1]s < len(%[2]s); %[1]s += %[3]s + len(%[2]s)/8",
		"%[1]s := max(i-2, 0); %[1]s <= min(i+2, len(%[2]s)-1); %[1]s++",
		"%[1]s := len(%[2]s) - 1; %[1]s >= 0 && %[1]s > len(%[2]s)-s; %[1]s--",
		"%[1]s := range min(len(%[2]s), s)",
	}
	if g.risk() {
		forms = []string{
			"%[1]s := max(len(%[2]s)-s, 0); %[1]s <= len(%[2]s); %[1]s += 2",
			"%[1]s := min(i, 3); %[1]s >= -1 && %[1]s > i-s; %[1]s--",
			"%[1]s := i; %[1]s < i+s; %[1]s++",
		}
	}
	j := g.fresh("j")
	return g.forStatement(fmt.Sprintf(g.word(forms...), j, v.name, g.itemCount()), 8, func() {
		g.addLinear(j, false)
		g.define(v.typ.Elem(), fmt.Sprintf("%s[%s]", v.name, j))
	})
}
