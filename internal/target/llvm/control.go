package llvm

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// place begins a block.
func (p *printer) place(b *block) {
	p.fallInto(b)
	p.blocks, p.current = append(p.blocks, b), b
}

// enter places a block whose phis stand for values.
func (p *printer) enter(b *block, values []*ir.Value) {
	p.place(b)
	for i, v := range values {
		p.values[v.ID] = b.phis[i]
	}
}

// passing gives values in the form in which a block takes them.
func (p *printer) passing(to *block, values []*ir.Value) []operand {
	operands := make([]operand, len(values))
	for i, v := range values {
		operands[i] = p.as(v, to.phis[i].typ)
	}
	return operands
}

func (p *printer) jump(to *block, values ...operand) {
	p.emit("br label %%%s", to.label)
	to.edges, p.current = append(to.edges, edge{p.current, values}), nil
}

func (p *printer) branch(cond operand, yes, no *block) {
	p.emit("br %s, label %%%s, label %%%s", cond, yes.label, no.label)
	yes.edges, no.edges = append(yes.edges, edge{from: p.current}), append(no.edges, edge{from: p.current})
	p.current = nil
}

// region prints a region of the construct owner. If written is set, memory may have been written on the way to its end.
func (p *printer) region(body ir.Region, owner *ir.Value, written bool) {
	legs, rest := cut(body)
	if len(legs) > 0 {
		p.legs(legs)
	}
	p.sequence(rest, owner, written)
}

func (p *printer) sequence(body ir.Region, owner *ir.Value, written bool) {
	outer := len(p.spins)
	for _, v := range body {
		if len(p.spins) > outer && (v.Op.IsTerminator() && !p.spinsOutlive(owner, outer) || ir.Region{v}.Contains(isSync)) {
			p.closeSpins(outer)
		}
		p.lines.at(v.Source())
		switch v.Op {
		case ir.Block, ir.If, ir.Loop:
			p.construct(v, written && len(v.Breaks) == 0 || ir.Region{v}.Contains(writes))
		case ir.Break:
			end := p.ends[v.Target]
			p.leave(end, p.passing(end, v.Args), written && v.Target != owner)
		case ir.Continue:
			p.jump(p.latches[owner], p.passing(p.latches[owner], v.Args)...)
		case ir.Exit, ir.Unreachable:
			if p.current != nil {
				p.leave(p.ends[nil], nil, written)
			}
		default:
			p.instruction(v)
		}
	}
}

func (p *printer) body(kernel ir.Region) {
	end := p.newBlock("exit", nil)
	p.ends[nil] = end
	p.region(kernel, nil, false)
	p.place(end)
	p.emit("ret void")
}

func (p *printer) construct(v *ir.Value, written bool) {
	end := p.newBlock("end", v.Results)
	p.ends[v] = end
	switch v.Op {
	case ir.Block:
		p.region(v.Body, v, written)
	case ir.If:
		p.arms(v, written)
	case ir.Loop:
		p.loop(v, written)
	}
	if len(v.Breaks) > 0 {
		p.enter(end, v.Results)
	}
}

// arms prints last the arm that may wait for the other.
func (p *printer) arms(v *ir.Value, written bool) {
	regions, blocks := []ir.Region{v.Body, v.Else}, []*block{p.newBlock("then", nil), p.newBlock("else", nil)}
	p.branch(p.get(v.Args[0]), blocks[0], blocks[1])
	if v.Body.Contains(p.isWait) && !v.Else.Contains(p.isWait) {
		slices.Reverse(regions)
		slices.Reverse(blocks)
	}
	for i, b := range blocks {
		p.place(b)
		p.region(regions[i], v, written)
	}
}

func (p *printer) loop(v *ir.Value, written bool) {
	head := p.newBlock("loop", v.Params)
	p.jump(head, p.passing(head, v.Args)...)
	p.enter(head, v.Params)
	p.latches[v] = p.newBlock("latch", v.Params)
	s := spin{head: head, latch: p.latches[v], start: len(p.blocks) - 1}
	waits := p.isWait(v) || v.Body.Contains(p.isWait)
	if waits {
		p.waitsAhead++
	}
	if p.region(v.Body, v, written); waits {
		p.waitsAhead--
	}
	if p.isWait(v) {
		p.spins = append(p.spins, s)
	} else {
		p.repeat(s)
	}
}

// repeat prints the block that begins a loop's next round, without disturbing an exit that awaits the next block.
func (p *printer) repeat(s spin) {
	if len(s.latch.edges) > 0 {
		p.blocks, p.current = append(p.blocks, s.latch), s.latch
		p.jump(s.head, s.latch.phis...)
	}
}
