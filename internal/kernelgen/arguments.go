package kernelgen

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/gander-gpu/gander/internal/kernelgen/lib"
)

// intParam adds an int parameter, unless there is one of that name, and returns the name.
func (g *generator) intParam(name string, value func(*trial) int) string {
	if !slices.ContainsFunc(g.params, func(p param) bool { return p.name == name }) {
		g.params = append(g.params, param{name, "int", func(t *trial) any { return value(t) }})
	}
	return name
}

// itemCount names the number of items.
func (g *generator) itemCount() string {
	return g.intParam("n", func(t *trial) int { return t.items })
}

// cutoff names a number among or just past the items' indices.
func (g *generator) cutoff() string {
	return g.intParam("m", func(t *trial) int { return t.items + 2 - t.IntN(t.items/2+4) })
}

// extent names the size of the range along an axis.
func (g *generator) extent(axis int) string {
	return g.intParam(fmt.Sprint("n", axis), func(t *trial) int { return t.sizes[axis] })
}

func (g *generator) addLinear(name string, uniform bool) *variable {
	return g.add(&variable{name: name, typ: intType, fixed: true, linear: true, uniform: uniform})
}

// chooseGrid settles the rank of the range, and declares the item's index i and coordinates.
func (g *generator) chooseGrid(grouped bool, maxItems int) {
	g.rank, g.grouped, g.maxItems = g.number(1, 1, 1, 1, 1, 2, 2, 3), grouped, maxItems
	if g.dense {
		g.rank = 1
	}
	if g.chance(15) {
		g.maxItems *= 4
	}
	names := []string{"i"}
	g.emit("i := t.Index()")
	switch g.rank {
	case 1:
		g.emit("_ = i")
	case 2:
		names = append(names, "i0", "i1")
		g.emit("i0, i1 := t.Index2()")
		g.emit("_, _, _ = i, i0, i1")
	case 3:
		names = append(names, "i0", "i1", "i2")
		g.emit("i0, i1, i2 := t.Index3()")
		g.emit("_, _, _, _ = i, i0, i1, i2")
	}
	for _, name := range names {
		g.addLinear(name, false)
	}
}

// declareArguments gives the kernel scalars, inputs and outputs.
func (g *generator) declareArguments() {
	g.addLinear(g.intParam("a", func(t *trial) int { return t.integer() }), true)
	g.addLinear(g.intParam("b", func(t *trial) int { return t.number(t.edge(), t.between(-3, 40)) }), true)
	g.addLinear(g.intParam("s", func(t *trial) int { return t.IntN(7) }), true).limit = 7
	if g.chance(50) {
		g.addLinear(g.cutoff(), true)
	}
	if g.chance(10) {
		g.addLinear(g.word("t.Size()", "t.Groups()"), true)
		g.addLinear(g.word("t.Local()", "t.Group()", "t.Subgroup()"), false)
	}
	for range g.between(0, 2) {
		g.valueArgument(g.elementType())
	}
	if g.chance(10) {
		name, f := g.fresh("f"), pick(g.dice, []func(uint32) uint32{lib.Prime, lib.Scramble})
		g.params = append(g.params, param{name, "func(uint32) uint32", func(*trial) any { return f }})
		word := []reflect.Type{uint32Type}
		g.funcs = append(g.funcs, &function{name: name, params: word, results: word, pure: true})
	}
	for range g.between(1, 2) {
		g.sliceArgument(g.newLayout(true))
	}
	for range g.between(1, 2) {
		g.sliceArgument(g.newLayout(false))
	}
}

func (g *generator) valueArgument(typ reflect.Type) {
	v := g.add(&variable{name: g.fresh("c"), typ: typ, fixed: g.chance(70)})
	v.uniform = v.fixed
	g.params = append(g.params, param{v.name, g.spell(typ), func(t *trial) any {
		value := reflect.New(typ).Elem()
		t.fill(value)
		return value.Interface()
	}})
}

// sliceArgument brings a slice into scope, and sometimes a second that may be the same array.
func (g *generator) sliceArgument(l *layout) {
	first := g.add(g.buffer(g.elementType(), l))
	first.readOnly = !l.private
	own := &g.params[len(g.params)-1]
	name, value := own.name, own.value
	switch n := g.IntN(100); {
	case n < 25:
		twin := *first
		twin.name = g.fresh("x")
		twin.readOnly = first.readOnly || g.chance(60)
		g.add(&twin)
		g.params = append(g.params, param{twin.name, own.typ, func(t *trial) any {
			if t.chance(60) {
				return t.args[name]
			}
			return value(t)
		}})
	case n < 35:
		first.name += ".Data"
		own.typ = fmt.Sprintf("lib.Boxed[%s]", g.spell(first.typ.Elem()))
		own.value = func(t *trial) any { return Boxed{value(t).(*Buffer)} }
	}
}

// buffer adds a slice parameter that is long enough for l, and leaves it out of scope.
func (g *generator) buffer(elem reflect.Type, l *layout) *variable {
	v := &variable{name: g.fresh("x"), typ: reflect.SliceOf(elem), fixed: true, layout: l}
	g.params = append(g.params, param{v.name, g.spell(v.typ), func(t *trial) any {
		n := l.length(t)
		data := reflect.MakeSlice(v.typ, n, n)
		t.fill(data)
		return &Buffer{data.Interface()}
	}})
	return v
}
