package kernelgen

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A generator writes one kernel.
type generator struct {
	dice
	scope
	inputs
	name         string
	decls, lines []line // finished declarations, and the function being written
	serial       int    // makes names unique

	scalars, aggregates []reflect.Type
	record              reflect.Type // the kernel's own struct type, or nil
	helpers             []*function
	accumulators        map[string]*variable // by atomic operation
	taste               []int                // scales the weight of each form of statement
	dense               bool                 // item i has element i of every slice, so a thread can take several items

	budget   int  // statements left to write
	cost     int  // statements that a run of the function being written may execute
	hazards  int  // operations that can panic left to write
	armed    bool // the current statement may still take one of them
	mayPanic bool // a statement has taken one
}

// A scope is what the code being written can refer to. A block restores it at its end.
type scope struct {
	vars    []*variable
	funcs   []*function // closures and function arguments
	targets []target
	leave   func() // writes a return from the function
	depth   int    // of blocks
	trips   int    // how often the code may run in one call of its function
	pure    bool   // the function must not panic
	hashed  bool   // the function has a variable h, into which it mixes whatever it computes
}

// A variable is a name in scope, or an element whose index a guard has checked.
type variable struct {
	name string
	typ  reflect.Type
	// depth is that of the declaring block. A pointer or slice refers only to what is no deeper than
	// itself, so nothing outlives its iteration.
	depth    int
	local    bool // declared by a statement, so Go wants it used
	fixed    bool // neither assigned to nor pointed at
	linear   bool // an int that interval analysis can follow
	uniform  bool // the same for all items
	limit    int  // if not 0, the value is at least 0 and less than this
	readOnly bool // a slice whose elements are not written

	minLen, maxLen int     // of a slice, other than an argument
	layout         *layout // of a slice argument
}

func newGenerator(seed uint64) *generator {
	return &generator{
		dice:         newDice(seed, 0),
		name:         fmt.Sprintf("k%d", seed),
		scope:        scope{trips: 1},
		accumulators: map[string]*variable{},
	}
}

// kernel writes the kernel function, of one of three families.
func (g *generator) kernel() {
	g.chooseTypes()
	if g.chance(30) {
		g.hazards = g.between(1, 2)
	}
	g.budget = g.between(5, g.number(18, 18, 18, 18, 36))
	g.emit("") // the signature, which is known last
	switch n := g.IntN(100); {
	case n < 20:
		g.elementwiseKernel()
	case n < 40:
		g.cooperativeKernel()
	default:
		g.chooseGrid(false, 150)
		g.declareArguments()
		g.hashedBody(g.statement)
	}
	g.emit("}")
	signature := []string{"t kernel.Thread"}
	for _, p := range g.params {
		signature = append(signature, p.name+" "+p.typ)
	}
	g.lines[0].text = fmt.Sprintf("func %s(%s) {", g.name, strings.Join(signature, ", "))
	dropUnusedLabels(g.decls)
	dropUnusedLabels(g.lines)
}

// hashedBody calls step until the budget is spent. Each item stores its hash when it returns.
func (g *generator) hashedBody(step func()) {
	sums := g.buffer(uint64Type, plainLayout(true))
	store := func() { g.emit("%s[%s] = h", sums.name, sums.layout.index("0")) }
	g.leave = func() {
		store()
		g.emit("return")
	}
	g.startHash()
	g.block(func() {
		g.declareValue()
		for g.budget > 0 {
			step()
		}
	})
	store()
}

// elementwiseKernel writes straight-line code, whose loads and stores can be merged into vectors.
func (g *generator) elementwiseKernel() {
	g.dense = g.chance(50)
	g.chooseGrid(false, 2000)
	g.declareArguments()
	if g.chance(30) {
		g.emit("if i >= %s {", g.cutoff())
		g.emit("return")
		g.emit("}")
	}
	g.block(func() {
		for range g.between(1, 5) {
			g.part(func() {
				g.arm()
				choose(g.dice, stmtForms{{6, g.storeRun}, {2, g.loadRun}, {1, g.declareValue}, {1, g.assign}})
			})
		}
		g.part(func() { g.storeRun() })
	})
}

func (g *generator) emit(format string, args ...any) {
	g.lines = append(g.lines, line{text: fmt.Sprintf(format, args...)})
	g.cost += g.trips
}

// part marks what write writes as something that a shrinker may remove.
func (g *generator) part(write func()) {
	start := len(g.lines)
	write()
	if start < len(g.lines) {
		g.lines[start].span = len(g.lines) - start
	}
}

func (g *generator) fresh(prefix string) string {
	g.serial++
	return fmt.Sprint(prefix, g.serial)
}

// add brings v into scope.
func (g *generator) add(v *variable) *variable {
	v.depth = g.depth
	g.vars = append(slices.Clip(g.vars), v)
	return v
}

// define declares a new variable with the given value.
func (g *generator) define(t reflect.Type, value string) *variable {
	v := &variable{name: g.fresh("v"), typ: t, local: true}
	g.emit("%s := %s", v.name, value)
	return g.add(v)
}

// block gives what write declares a scope of its own, and uses each variable at its end.
func (g *generator) block(write func()) {
	outer := g.scope
	g.depth++
	write()
	g.armed = false
	for _, v := range g.vars[len(outer.vars):] {
		if v.local {
			g.part(func() { g.observe(v) })
			g.lines[len(g.lines)-1].observes = v.name
		}
	}
	g.scope = outer
}

func (g *generator) startHash() {
	g.hashed = true
	g.emit("var h uint64")
}

func (g *generator) mix(word string) { g.emit("h = h*31 + %s", word) }

// observe makes the result depend on v.
func (g *generator) observe(v *variable) {
	if !g.hashed {
		g.emit("_ = %s", v.name)
		return
	}
	if isSlice(v.typ) {
		g.mix(fmt.Sprintf("uint64(len(%[1]s)+cap(%[1]s)<<8) + %s", v.name, g.digest(g.root(v))))
		return
	}
	g.mix(g.digest(g.root(v)))
}

// digest returns a uint64 that depends on the value at p, or on some of it.
func (g *generator) digest(p place) string {
	switch t := p.typ; {
	case t.Implements(hasherType):
		return p.text + ".Hash()"
	case isInteger(t):
		return fmt.Sprintf("uint64(%s)", p.text)
	case isFloat(t):
		return fmt.Sprintf("lib.Bits(float64(%s))", p.text)
	case isComplex(t):
		return fmt.Sprintf("lib.Wave{Z: complex128(%s)}.Hash()", p.text)
	case isBool(t):
		return fmt.Sprintf("lib.Pick[uint64](bool(%s), 1, 2)", p.text)
	case isArray(t) && isReal(t.Elem()) && g.trips*t.Len() <= maxCost && g.chance(70):
		return fmt.Sprintf("lib.Digest(%s[:])", p.text)
	}
	return g.digest(g.descend(p, isScalar, 0)) + "*3 + " + g.digest(g.descend(p, isScalar, 0))
}

// among returns what write makes when only the variables that keep accepts are in sight.
func (g *generator) among(keep func(*variable) bool, write func() string) string {
	outer, helpers, armed := g.scope, g.helpers, g.armed
	g.vars, g.funcs, g.helpers, g.armed = filter(g.vars, keep), nil, nil, false
	defer func() { g.scope, g.helpers, g.armed = outer, helpers, armed }()
	return write()
}

func (g *generator) pickVar(keep func(*variable) bool) *variable {
	return pick(g.dice, filter(g.vars, keep))
}

// Every function has a variable that is both linear and uniform.
func isLinear(v *variable) bool  { return v.linear }
func isUniform(v *variable) bool { return v.uniform }
