package kernelgen

import "fmt"

// A layout gives each item a few cells of a slice, at indices that are affine in its coordinates.
type layout struct {
	cells int
	// private says that no two items share a cell. An item touches only its own cells of such a
	// slice, and may write them; other slices are read anywhere and never written.
	private  bool
	adjacent bool // an item's cells follow one another
	index    func(cell string) string
	length   func(*trial) int // at least 1, unless the trial overruns an unsafe layout
}

// A numbering gives each item a different number, from 0 up to a count.
type numbering struct {
	text  string
	count func(*trial) int
}

func countItems(t *trial) int { return t.items }

func (g *generator) newNumbering() numbering {
	switch n := g.IntN(10); {
	case g.rank == 2 && n < 5:
		pitch := g.intParam("pitch", func(t *trial) int { return t.sizes[1] + t.number(0, 0, 1, 4) })
		return numbering{"(i0*pitch + i1)", func(t *trial) int { return (t.sizes[0]-1)*t.int(pitch) + t.sizes[1] }}
	case g.rank == 2 && n < 8:
		return numbering{fmt.Sprintf("(i0 + %s*i1)", g.extent(0)), countItems}
	case g.rank == 3 && n < 5:
		return numbering{fmt.Sprintf("((i0*%s+i1)*%s + i2)", g.extent(1), g.extent(2)), countItems}
	case g.rank == 3 && n < 8:
		return numbering{fmt.Sprintf("((i2*%s+i0)*%s + i1)", g.extent(0), g.extent(1)), countItems}
	case n == 0:
		return numbering{fmt.Sprintf("(%s - 1 - i)", g.itemCount()), countItems}
	case n == 1:
		step := g.intParam("step", func(t *trial) int { return t.number(1, 1, 2, 3, -1, -2) })
		first := g.intParam("first", func(t *trial) int { return max(0, -t.int(step)) * (t.items - 1) })
		return numbering{"(first + i*step)", func(t *trial) int {
			return max(t.int(first), t.int(step)*(t.items-1)) + 1
		}}
	}
	return numbering{"i", countItems}
}

// plainLayout gives item i the element i.
func plainLayout(private bool) *layout {
	return &layout{cells: 1, private: private, index: func(string) string { return "i" }, length: countItems}
}

// newLayout returns a layout whose slice is often not one element longer than it has to be.
func (g *generator) newLayout(private bool) *layout {
	l := g.tightLayout(private)
	g.shift(l, func(t *trial) int { return t.number(0, 0, 1, 2, 3, 4) })
	tight := l.length
	l.length = func(t *trial) int { return tight(t) + t.number(0, 0, 0, 1, 5) }
	return l
}

// unsafeLayout returns a private layout that some launches overrun, at either end or by far.
func (g *generator) unsafeLayout() *layout {
	l := g.tightLayout(true)
	g.shift(l, func(t *trial) int {
		if t.overrun && t.chance(40) {
			return t.number(-1, -1, 1<<32, -1<<32, t.edge())
		}
		return t.IntN(3)
	})
	tight := l.length
	l.length = func(t *trial) int { return max(0, tight(t)-when(t.overrun, t.number(1, 1, 1, 0, 2, 40))) }
	return l
}

func (g *generator) tightLayout(private bool) *layout {
	if g.dense {
		return plainLayout(private)
	}
	item := g.newNumbering()
	l := &layout{cells: g.number(1, 1, 1, 2, 2, 3, 4, 4, 8), private: private}
	if l.cells > 1 && g.chance(20) {
		plane := g.intParam(g.fresh("plane"), item.count)
		l.index = func(cell string) string { return fmt.Sprintf("%s*%s+%s", cell, plane, item.text) }
		l.length = func(t *trial) int { return l.cells * item.count(t) }
		return l
	}
	stride := l.cells + g.number(0, 0, 0, 0, 1)
	if !private && g.chance(40) {
		stride = 1 // a stencil
	}
	first := item.text
	if stride > 1 {
		first = fmt.Sprintf("%d*%s", stride, item.text)
	}
	l.adjacent = true
	l.index = func(cell string) string {
		if cell == "0" {
			return first
		}
		return first + "+" + cell
	}
	l.length = func(t *trial) int { return stride*(item.count(t)-1) + l.cells }
	return l
}

// shift may move l's cells: by a constant, by an argument, or by the difference of two huge ones.
// The slice grows to make room for a small offset only.
func (g *generator) shift(l *layout, offset func(*trial) int) {
	var text string
	var amount func(*trial) int
	switch n := g.IntN(10); {
	case n < 5, g.dense && g.chance(60):
		return
	case n < 6:
		by := g.between(1, 5)
		text, amount = fmt.Sprint("+", by), func(*trial) int { return by }
	case n < 7:
		by := g.number(3, 1<<31-2, 1<<31, 1<<40)
		name := g.intParam(g.fresh("off"), func(t *trial) int { return offset(t) + by })
		text, amount = fmt.Sprintf("-%d+%s", by, name), func(t *trial) int { return t.int(name) - by }
	case n < 9:
		name := g.intParam(g.fresh("off"), offset)
		text, amount = "+"+name, func(t *trial) int { return t.int(name) }
	default:
		base := g.intParam("base", func(t *trial) int { return t.number(t.edge(), t.integer()) })
		name := g.intParam(g.fresh("off"), func(t *trial) int { return offset(t) + t.int(base) })
		text, amount = "+"+name+"-base", func(t *trial) int { return t.int(name) - t.int(base) }
	}
	index, length := l.index, l.length
	l.index = func(cell string) string { return index(cell) + text }
	l.length = func(t *trial) int { return length(t) + when(0 < amount(t) && amount(t) < 8, amount(t)) }
}
