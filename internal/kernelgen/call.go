package kernelgen

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A function is a helper, a method, a closure or a function argument.
type function struct {
	name            string
	params, results []reflect.Type
	method          bool // the first parameter is the receiver
	variadic        bool // the last parameter is the element type
	// pure says that a call neither writes the caller's variables nor panics, and so may be part of
	// an expression. Other calls are statements.
	pure bool
	cost int
}

// maxSliceParam is the most elements that a slice passed to a function has.
const maxSliceParam = 8

// callable returns a function that keep accepts and that is cheap enough to call here, or nil.
func (g *generator) callable(keep func(*function) bool) *function {
	return pick(g.dice, filter(slices.Concat(g.helpers, g.funcs), func(f *function) bool {
		return keep(f) && f.cost*g.trips <= maxCost && (f.pure || !g.pure)
	}))
}

func (g *generator) pureCall(t reflect.Type, size int) string {
	f := g.callable(func(f *function) bool {
		return f.pure && len(f.results) == 1 && (f.results[0] == t || isScalar(t) && isScalar(f.results[0]))
	})
	switch {
	case f == nil:
		return ""
	case isScalar(t):
		return g.convert(t, place{g.call(f, size), f.results[0]})
	}
	return g.call(f, size)
}

// call returns a call of f, or "" if there is nothing for a pointer or slice parameter to refer to.
func (g *generator) call(f *function, size int) string {
	var args []string
	for i, t := range f.params {
		var arg string
		switch {
		case f.variadic && i == len(f.params)-1:
			if n := g.IntN(4); n > 0 {
				args = append(args, g.list(t, n, 0))
			}
			continue
		case isPointer(t):
			arg = g.address(exactly(t.Elem()), g.depth).text
		case isSlice(t):
			if w := g.findWindow(exactly(t.Elem()), (*variable).writable); w.text != "" {
				arg = fmt.Sprintf("%s[:%d]", w.text, min(w.minLen, maxSliceParam))
			}
		default:
			arg = g.value(t, size)
		}
		if arg == "" {
			return ""
		}
		args = append(args, arg)
	}
	g.cost += f.cost * g.trips
	if f.method {
		return fmt.Sprintf("(%s).%s(%s)", args[0], f.name, strings.Join(args[1:], ", "))
	}
	return fmt.Sprintf("%s(%s)", f.name, strings.Join(args, ", "))
}

// libraryCall returns a call of a generic, variadic or higher-order function.
func (g *generator) libraryCall(t reflect.Type, size int) string {
	return choose(g.dice, exprForms{
		{when(isNumber(t), 2), func() string { return fmt.Sprintf("lib.Sum(%s)", g.list(t, g.between(1, 3), size)) }},
		{when(isNumber(t), 1), func() string { return fmt.Sprintf("lib.Power(%s, %d)", g.expr(t, size), g.IntN(4)) }},
		{when(t == intType, 1), func() string { return fmt.Sprintf("lib.Kind(%s)", g.expr(g.valueType(), size)) }},
		{when(isScalar(t), 1), func() string {
			return fmt.Sprintf("lib.PairOf(%s).Choose(%s)", g.list(t, 2, size), g.expr(boolType, 0))
		}},
		{when(isScalar(t), 2), func() string { return fmt.Sprintf("lib.Twice(%s, %s)", g.lambda(size, t), g.value(t, 0)) }},
		{when(isNumber(t), 3), func() string {
			switch w := g.findWindow(isScalar, anyVariable); {
			case w.text == "" || w.maxLen*g.trips > maxTrips:
				return ""
			case w.typ.Elem() == t && g.chance(50):
				return fmt.Sprintf("lib.Sum(%s...)", w.text)
			default:
				return fmt.Sprintf("lib.Fold(%s, %s, %s)", w.text, g.value(t, 0), g.lambda(size, t, w.typ.Elem()))
			}
		}},
	})
}

// lambda returns a function literal of one expression, whose type is that of its first parameter.
func (g *generator) lambda(size int, params ...reflect.Type) string {
	outer := g.scope
	defer func() { g.scope = outer }()
	g.trips *= 4
	var list []string
	for _, t := range params {
		v := g.add(&variable{name: g.fresh("p"), typ: t, fixed: true})
		list = append(list, v.name+" "+g.spell(t))
	}
	result := g.expr(params[0], max(size, 1))
	return fmt.Sprintf("func(%s) %s { return %s }", strings.Join(list, ", "), g.spell(params[0]), result)
}

// defineAll declares a variable for each result of a call.
func (g *generator) defineAll(types []reflect.Type, call string) {
	if len(types) == 0 {
		g.emit("%s", call)
		return
	}
	var names []string
	for _, t := range types {
		names = append(names, g.add(&variable{name: g.fresh("v"), typ: t, local: true}).name)
	}
	g.emit("%s := %s", strings.Join(names, ", "), call)
}

func (g *generator) callStatement() bool {
	f := g.callable(func(*function) bool { return true })
	return f != nil && g.callAndKeep(f)
}

func (g *generator) callAndKeep(f *function) bool {
	call := g.call(f, 1)
	if call != "" {
		g.defineAll(f.results, call)
	}
	return call != ""
}

// stir calls a method with a pointer receiver: directly, through an interface or as a method value.
func (g *generator) stir() bool {
	p := g.target(func(t reflect.Type) bool { return reflect.PointerTo(t).Implements(stirrerType) })
	if p.text == "" {
		return false
	}
	switch f := g.fresh("f"); g.IntN(4) {
	case 0:
		g.emit("%s.Stir(%s)", p.text, g.value(intType, 1))
	case 1:
		g.emit("var %s lib.Stirrer = &%s", f, p.text)
		g.bind(&function{name: f + ".Stir", params: []reflect.Type{intType}})
	case 2:
		g.emit("%s := %s.Stir", f, p.text)
		g.bind(&function{name: f, params: []reflect.Type{intType}})
	default:
		// The method value keeps a copy of its receiver, which the next statement must not reach.
		g.emit("%s := %s.Hash", f, p.text)
		g.emit("%s.Stir(%s)", p.text, g.value(intType, 0))
		g.bind(&function{name: f, results: []reflect.Type{uint64Type}, pure: true})
	}
	return true
}

// tally keeps a closure that outlives the call that made it.
func (g *generator) tally() bool {
	p := g.address(isNumber, g.depth)
	if p.text == "" {
		return false
	}
	f := &function{name: g.fresh("f"), params: []reflect.Type{p.typ.Elem()}, results: []reflect.Type{intType}}
	g.emit("%s := lib.Tally(%s)", f.name, p.text)
	g.bind(f)
	return true
}

// bind brings a local function into scope and calls it.
func (g *generator) bind(f *function) {
	g.funcs = append(slices.Clip(g.funcs), f)
	if !g.callAndKeep(f) {
		g.emit("_ = %s", f.name)
	}
}

// signature returns a function's type. Pointer and slice parameters suit what is in scope.
func (g *generator) signature(name string, pure bool) *function {
	f := &function{name: name, pure: pure}
	for range g.between(0, 2) {
		t := g.valueType()
		if p := g.target(isValue); !pure && p.text != "" && g.chance(40) {
			t = reflect.PointerTo(p.typ)
		} else if w := g.findWindow(isValue, (*variable).writable); !pure && w.text != "" && g.chance(30) {
			t = w.typ
		}
		f.params = append(f.params, t)
	}
	for range max(g.between(0, 3), when(pure, 1)) {
		f.results = append(f.results, g.valueType())
	}
	if pure && g.chance(70) {
		f.results = f.results[:1]
	}
	return f
}

func (g *generator) declareClosure() bool {
	g.armed = false
	f := g.signature(g.fresh("f"), false)
	g.writeFunction(f, func(_, rest string) string { return f.name + " := func" + rest })
	g.bind(f)
	return true
}

func (g *generator) declareHelper() bool {
	g.armed = false
	f := g.signature(g.name+g.fresh("f"), g.pure || g.chance(50))
	f.params = append(f.params, intType)
	if f.variadic = g.chance(15); f.variadic {
		f.params = append(f.params, g.scalarType(isReal))
	}
	if f.method = g.record != nil && g.chance(50); f.method {
		receiver := g.record
		if !f.pure && g.target(exactly(receiver)).text != "" {
			receiver = reflect.PointerTo(receiver)
		}
		f.params = slices.Insert(f.params, 0, receiver)
	}

	outer, lines := g.scope, g.lines
	g.scope, g.lines = scope{pure: f.pure, depth: 2}, nil
	g.part(func() {
		g.writeFunction(f, func(receiver, rest string) string { return "func " + receiver + f.name + rest })
	})
	g.decls = append(g.decls, g.lines...)
	g.scope, g.lines = outer, lines

	g.helpers = append(g.helpers, f)
	return g.callAndKeep(f)
}

// writeFunction writes the function f. Header makes its first line from its receiver and the rest.
func (g *generator) writeFunction(f *function, header func(receiver, rest string) string) {
	outer, cost := g.scope, g.cost
	g.trips, g.cost, g.targets = max(g.trips, 2), 0, nil
	trips := g.trips
	g.depth++
	params, variadic := g.declareParams(f)
	receiver := ""
	if f.method {
		receiver, params = "("+params[0]+") ", params[1:]
	}
	named := g.chance(40)
	var results []string
	for _, t := range f.results {
		name := ""
		if named {
			name = g.add(&variable{name: g.fresh("r"), typ: t}).name + " "
		}
		results = append(results, name+g.spell(t))
	}
	g.emit("%s {", header(receiver, fmt.Sprintf("(%s) (%s)", strings.Join(params, ", "), strings.Join(results, ", "))))

	// A closure shares its function's hash. A helper has its own, which it returns if it can.
	ownHash := !g.hashed
	if ownHash {
		g.startHash()
		g.emit("_ = h")
	}
	if variadic != "" {
		g.mix(fmt.Sprintf("lib.Digest(%s)", variadic))
	}
	g.leave = func() { g.returnFrom(f, named, ownHash) }
	g.body()
	g.leave()
	g.emit("}")
	f.cost = g.cost / trips
	g.scope, g.cost = outer, cost
}

// declareParams brings f's parameters into scope, but for a variadic one, whose name it returns.
func (g *generator) declareParams(f *function) (list []string, variadic string) {
	for i, t := range f.params {
		name := g.fresh("p")
		switch {
		case f.variadic && i == len(f.params)-1:
			return append(list, name+" ..."+g.spell(t)), name
		case t == intType && !slices.ContainsFunc(g.vars, isUniform):
			// It stands in for a helper's uniform values, on which only barriers rely.
			g.addLinear(name, true)
		default:
			g.add(&variable{name: name, typ: t, minLen: 1, maxLen: maxSliceParam})
		}
		list = append(list, name+" "+g.spell(t))
	}
	return list, ""
}

func (g *generator) returnFrom(f *function, named, ownHash bool) {
	if len(f.results) == 0 || named && g.chance(50) {
		g.emit("return")
		return
	}
	values := make([]string, len(f.results))
	for i, t := range f.results {
		values[i] = g.value(t, 1)
		if ownHash && isNumber(t) {
			values[i] += " + " + g.convert(t, place{"(h % 127)", uint64Type})
		}
	}
	g.emit("return %s", strings.Join(values, ", "))
}
