package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// A circle is stacked functions that call each other, or one that calls itself. To share a stack they are joined
// into one function, whose first parameter chooses among them.
type circle struct {
	callees, bodies []*ir.Func
	params          []ir.Type // of the joined function
	places          [][]int   // of each body's parameters among those
}

// loops gives, for each of the functions, one that does the same and calls none of them.
func (c *circle) loops() (loops []*ir.Func) {
	c.placeParams()
	joined := c.join()
	for i, f := range c.bodies {
		b := ir.Rewriting(f)
		b.Pos = nil // so that splicing adds no caller
		unused := make([]*ir.Value, len(c.params))
		for k, t := range c.params {
			unused[k] = b.Const(t, 0)
		}
		loop := withStack(joined, func(v *ir.Value) bool { return slices.Contains(c.callees, directCallee(v)) }, f.Results)
		if results := splice(b.Builder, loop, c.args(b.Builder, i, b.MapAll(f.Params), unused), nil); !b.Dead() {
			b.Return(results...)
		}
		loops = append(loops, b.Finish())
	}
	return loops
}

// placeParams lets the functions share parameters of one type, in order, so that one which all hand on stays fixed.
func (c *circle) placeParams() {
	c.params, c.places = []ir.Type{ir.I32}, make([][]int, len(c.bodies))
	for i, f := range c.bodies {
		for _, p := range f.Params {
			k := 1
			for k < len(c.params) && (c.params[k] != p.Type || slices.Contains(c.places[i], k)) {
				k++
			}
			if k == len(c.params) {
				c.params = append(c.params, p.Type)
			}
			c.places[i] = append(c.places[i], k)
		}
	}
}

// args gives the joined function's arguments for a call of function i.
func (c *circle) args(b *ir.Builder, i int, own, unused []*ir.Value) []*ir.Value {
	all := slices.Clone(unused)
	all[0] = b.Int(ir.I32, int64(i))
	for k, x := range own {
		all[c.places[i][k]] = x
	}
	return all
}

// join makes a function that only withStack can take, as it returns in several places and with several types.
func (c *circle) join() *ir.Func {
	b := ir.NewBuilder(c.bodies[0].Name, c.bodies[0].Group)
	var params []*ir.Value
	for _, t := range c.params {
		params = append(params, b.Param(t))
	}
	redirect := func(r *ir.Rewriter, v *ir.Value) bool {
		i := slices.Index(c.callees, directCallee(v))
		if i >= 0 {
			args := r.MapAll(v.Args)
			r.CopyWith(v, append(args[:1:1], c.args(b, i, args[1:], params)...)...)
		}
		return i >= 0
	}
	run := func(i int) {
		var own []*ir.Value
		for _, k := range c.places[i] {
			own = append(own, params[k])
		}
		b.Return(splice(b, c.bodies[i], own, redirect)...)
	}
	for i := 1; i < len(c.bodies); i++ {
		b.When(b.OpInt(ir.Eq, params[0], int64(i)), func() { run(i) })
	}
	run(0)
	return b.Finish()
}
