package llvm

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// LLVM nests what follows a way out of a region inside a test of who took it, and each level holds two
// masks of lanes until the region ends. A run of checks would so use up the scalar registers. It is cut
// into legs instead, after each of which all lanes meet, and those that have left skip the next.

// maxExits is the most instructions with a way out that a leg has.
const maxExits = 4

// targets lists the constructs outside some instructions for which those may leave; nil is the kernel.
func targets(body ir.Region) (outside []*ir.Value) {
	inside := map[*ir.Value]bool{}
	for v := range body.All() {
		if v.Op.IsConstruct() {
			inside[v] = true
		}
		if v.Op.IsTerminator() && v.Op != ir.Continue && !inside[v.Target] && !slices.Contains(outside, v.Target) {
			outside = append(outside, v.Target)
		}
	}
	return outside
}

// cut gives the legs of a region, if it needs any, and its rest.
func cut(body ir.Region) (legs []ir.Region, rest ir.Region) {
	start, exits := 0, 0
	for i, v := range body {
		if len(v.Breaks) == 0 || len(targets(body[i:i+1])) == 0 {
			continue
		}
		if exits++; exits == maxExits {
			legs, start, exits = append(legs, body[start:i+1]), i+1, 0
		}
	}
	if len(legs) < 2 {
		return nil, body
	}
	return legs, body[start:]
}

// legs prints the legs, and then sends each lane that has left on its way.
func (p *printer) legs(legs []ir.Region) {
	outside := targets(slices.Concat(legs...))
	// A lane's state is 0 or the number of its target, and then the results for each target.
	state, ends, at := []operand{integer("i32", 0)}, make([]*block, len(outside)), make([]int, len(outside))
	for i, t := range outside {
		ends[i], at[i] = p.ends[t], len(state)
		for _, phi := range ends[i].phis {
			state = append(state, poison(phi))
		}
	}
	staying := state
	for n, leg := range legs {
		var defined []*ir.Value
		for _, v := range leg {
			if defined = append(defined, v.Results...); v.Type != ir.Void {
				defined = append(defined, v)
			}
		}
		meet := p.newBlock("meet", defined)
		var undefined []operand
		for _, phi := range meet.phis {
			undefined = append(undefined, poison(phi))
		}
		meet.phis = append(meet.phis, p.like(state)...)
		if n > 0 {
			begin := p.newBlock("leg", nil)
			p.branch(p.compare("icmp eq", state[0], staying[0]), begin, meet)
			meet.edges[0].values = slices.Concat(undefined, state)
			p.place(begin)
		}
		for i, t := range outside {
			p.ends[t] = &block{label: p.newName("left"), phis: p.like(ends[i].phis)}
		}

		outer := len(p.spins)
		p.sequence(leg, nil, false)
		p.closeSpins(outer)
		var values []operand
		for _, v := range defined {
			values = append(values, p.values[v.ID])
		}
		p.jump(meet, append(values, staying...)...)
		for i, t := range outside {
			if left := p.ends[t]; len(left.edges) > 0 {
				gone := slices.Clone(staying)
				gone[0] = integer("i32", int64(i+1))
				copy(gone[at[i]:], left.phis)
				p.place(left)
				p.jump(meet, slices.Concat(undefined, gone)...)
			}
		}
		p.enter(meet, defined)
		state = meet.phis[len(defined):]
	}
	for i, t := range outside {
		p.ends[t] = ends[i]
		out, on := p.newBlock("out", nil), p.newBlock("on", nil)
		p.branch(p.compare("icmp eq", state[0], integer("i32", int64(i+1))), out, on)
		p.place(out)
		p.jump(ends[i], state[at[i]:][:len(ends[i].phis)]...)
		p.place(on)
	}
}

func poison(like operand) operand { return operand{like.typ, "poison"} }

// like gives new names for values of the same types.
func (p *printer) like(values []operand) []operand {
	names := make([]operand, len(values))
	for i, x := range values {
		names[i] = operand{x.typ, p.newName("%v")}
	}
	return names
}
