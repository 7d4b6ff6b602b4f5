package kernelgen

import (
	"fmt"
	"reflect"
)

// cooperativeKernel writes a kernel whose items work together. All live items of a group reach each
// collective operation, for those stand only under conditions that are the same for the whole group.
func (g *generator) cooperativeKernel() {
	g.chooseGrid(true, 200)
	g.declareArguments()
	g.addLinear("t.Local()", false)
	g.addLinear("t.Lane()", false).limit = 32
	g.addLinear("t.Group()", true)
	g.addLinear("t.GroupSize()", true)
	var tiles []place
	for range g.between(1, 2) {
		tile := place{g.fresh("tile"), g.elementType()}
		g.part(func() {
			length := g.word("t.GroupSize()", "t.GroupSize()+1", fmt.Sprint(maxGroup))
			g.emit("%s := kernel.Shared[%s](t, %s)", tile.text, g.spell(tile.typ), length)
			g.emit("_ = %s", tile.text)
		})
		tiles = append(tiles, tile)
	}
	g.hashedBody(func() { g.phase(tiles) })
}

// phase writes a step that all live items take together. Each use of a tile ends with a barrier.
// A tile's type is that of its elements.
func (g *generator) phase(tiles []place) {
	if g.chance(35) {
		g.statement()
		return
	}
	g.budget--
	tile := pick(g.dice, tiles)
	g.arm()
	g.part(func() {
		choose(g.dice, stmtForms{
			{4, func() bool { return g.exchange(tile) }},
			{when(isNumber(tile.typ) && g.trips == 1, 2), func() bool { return g.tree(tile) }},
			{when(isInteger(tile.typ), 3), func() bool { return g.sharedAtomic(tile) }},
			{4, g.shuffle},
			{2, g.vote},
			{when(g.trips <= 3, 3), g.combine},
			{2, g.earlyReturn},
			{when(g.budget > 0 && g.depth < 3, 3), func() bool { return g.uniformBlock(tiles) }},
		})
	})
	g.armed = false
}

func (g *generator) uniformBlock(tiles []place) bool {
	trips, j := 1, ""
	if g.chance(50) {
		g.emit("if %s {", g.among(isUniform, func() string { return g.boolOp(1) }))
	} else {
		trips, j = 3, g.fresh("j")
		g.emit("for %[1]s := 0; %[1]s < %[2]s; %[1]s++ {", j, g.among(isUniform, func() string { return g.bound(trips) }))
	}
	g.block(func() {
		if g.trips *= trips; j != "" {
			g.addLinear(j, true).limit = trips
		}
		for range g.bodyLength() {
			g.phase(tiles)
		}
	})
	g.emit("}")
	return true
}

// readTile reads the element of some item of the group, which need not be live.
func (g *generator) readTile(tile place) {
	index := g.word("0", "t.GroupSize()-1-t.Local()", "(t.Local()+1)%t.GroupSize()", "max(t.Local()-1, 0)",
		"t.Local()/2", fmt.Sprintf("uint(%s)%%uint(t.GroupSize())", g.integerExpr(1)))
	g.part(func() { g.define(tile.typ, fmt.Sprintf("%s[%s]", tile.text, index)) })
}

func (g *generator) exchange(tile place) bool {
	g.part(func() { g.assignTo(place{tile.text + "[t.Local()]", tile.typ}, 2) })
	g.emit("t.Barrier()")
	g.readTile(tile)
	g.emit("t.Barrier()")
	return true
}

// tree sums a tile in place.
func (g *generator) tree(tile place) bool {
	d := g.fresh("d")
	g.part(func() { g.emit("%s[t.Local()] = %s", tile.text, g.expr(tile.typ, 1)) })
	g.emit("t.Barrier()")
	if g.chance(50) {
		g.emit("for %[1]s := %[2]d; %[1]s > 0; %[1]s >>= 1 {", d, g.number(4, 32, maxGroup/2))
		g.emit("if t.Local() < %[1]s && t.Local()+%[1]s < t.GroupSize() {", d)
	} else {
		g.emit("for %[1]s := 1; %[1]s < t.GroupSize(); %[1]s *= 2 {", d)
		g.emit("if t.Local()%%(2*%[1]s) == 0 && t.Local()+%[1]s < t.GroupSize() {", d)
	}
	g.emit("%[1]s[t.Local()] += %[1]s[t.Local()+%[2]s]", tile.text, d)
	g.emit("}")
	g.emit("t.Barrier()")
	g.emit("}")
	g.readTile(tile)
	g.emit("t.Barrier()")
	return true
}

// atomicOps holds the operations whose result does not depend on the order in which they land.
var atomicOps = []string{"Add", "Add", "Min", "Max", "And", "Or", "Xor"}

func (g *generator) sharedAtomic(tile place) bool {
	g.part(func() {
		g.emit("kernel.Atomic%s(&%s[%s%%t.GroupSize()], %s)",
			g.word(atomicOps...), tile.text, g.intIndex(8, 1), g.value(tile.typ, 1))
	})
	g.emit("t.Barrier()")
	g.readTile(tile)
	g.emit("t.Barrier()")
	return true
}

// deviceAtomic updates a slice that meets no other operation, and ignores the old value.
func (g *generator) deviceAtomic() bool {
	if g.pickVar(isInput) == nil {
		return false // in a helper
	}
	const length = 5
	op := g.word(atomicOps...)
	if g.accumulators[op] == nil {
		want := isInteger
		if op == "Min" || op == "Max" {
			want = isReal
		}
		g.accumulators[op] = g.buffer(g.scalarType(want), &layout{length: func(*trial) int { return length }})
	}
	v := g.accumulators[op]
	g.emit("kernel.Atomic%s(&%s[%s], %s)", op, v.name, g.index(length, 1), g.value(v.typ.Elem(), 1))
	return true
}

func (g *generator) shuffle() bool {
	t := g.elementType()
	lane := g.word("0", "1", "1", "2", "16", "31", "32", g.intIndex(34, 1), g.affine())
	g.define(t, fmt.Sprintf("kernel.Shuffle%s(t, %s, %s)", g.word("", "Up", "Down", "Xor"), g.expr(t, 1), lane))
	return true
}

func (g *generator) vote() bool {
	if g.chance(60) {
		g.define(uint32Type, fmt.Sprintf("t.Ballot(%s)", g.condition()))
	} else {
		g.define(boolType, fmt.Sprintf("t.%s(%s)", g.word("Any", "All"), g.condition()))
	}
	return true
}

// combine reduces or scans over the group or the subgroup.
func (g *generator) combine() bool {
	t := g.elementType()
	name := g.word("GroupReduce", "GroupReduce", "GroupScan", "GroupScanExclusive", "SubgroupReduce", "SubgroupScan")
	operands := g.list(t, 1+when(name == "GroupScanExclusive", 1), 1)
	op := fmt.Sprintf("func(p, q %[1]s) %[1]s { return %[2]s }", g.spell(t), g.associative(t))
	g.define(t, fmt.Sprintf("kernel.%s(t, %s, %s)", name, operands, op))
	return true
}

// associative combines p and q. Float sums count, since every device brackets them alike.
func (g *generator) associative(t reflect.Type) string {
	return choose(g.dice, exprForms{
		{1, func() string { return g.word("p", "q") }},
		{when(isNumber(t), 4), func() string { return "p + q" }},
		{when(isReal(t), 2), func() string { return g.word("min(p, q)", "max(p, q)", "cmp.Or(p, q)") }},
		{when(isInteger(t), 2), func() string { return g.word("p ^ q", "p * q") }},
		{when(isBool(t), 4), func() string { return g.word("p != q", "p && q") }},
	})
}
