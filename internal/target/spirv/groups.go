package spirv

import (
	"fmt"

	"github.com/gander-gpu/gander/internal/ir"
)

const (
	// MaxGroupPrivate is the most bytes that the arrays of a group's items may take on a CPU runtime,
	// which keeps them all on the stack of one thread.
	MaxGroupPrivate = 4 << 20

	// Drivers take smaller groups of a kernel whose items have larger arrays than this,
	smallPrivate = 1 << 10
	// and some GPUs no larger groups than this of any kernel.
	smallGroup = 256
)

// planGroups decides how Gander's groups are laid on the driver's.
func (p *printer) planGroups() {
	f := p.kernel
	if p.shape = [3]int{f.GroupSize(), 1, 1}; f.Uses(ir.LocalID) {
		p.shape = [3]int{f.Group[2], f.Group[1], f.Group[0]}
	}
	p.hidesSigns = p.target.CPU && f.Uses(ir.Barrier)
	private := 0
	for v := range f.Body.All() {
		if v.Op == ir.Local {
			private += int(v.Imm)
		}
	}
	independent := !f.Uses(ir.SharedBase, ir.Barrier, ir.Ballot, ir.Shuffle) && !f.AwaitsGroups
	p.loose = independent && (private > smallPrivate || !p.target.CPU && f.GroupSize() > smallGroup)
	if p.target.CPU && !p.loose && private*f.GroupSize() > MaxGroupPrivate {
		p.refusal = &ir.Error{Pos: f.Pos, Reason: ir.Refusal(fmt.Sprintf(
			"has groups whose items keep %d bytes of their own, and an OpenCL CPU runtime has room for %d; use smaller groups",
			private*f.GroupSize(), MaxGroupPrivate))}
	}
}

func (p *printer) builtin(which uint32, typ id) id {
	if p.builtins[which] == 0 {
		variable := p.define(&p.globals, opVariable, p.pointerTo(classInput, typ), uint32(classInput))
		p.decorations.add(opDecorate, variable, decorationBuiltIn, which)
		p.decorations.add(opDecorate, variable, decorationConstant)
		p.builtins[which], p.inputs = variable, append(p.inputs, variable)
	}
	return p.compute(opLoad, typ, p.builtins[which])
}

// coordinate reads a built-in vector, whose axes are the other way round than Gander's.
func (p *printer) coordinate(which uint32, axis uint64) id {
	wide := p.integer(64)
	return p.compute(opCompositeExtract, wide, p.builtin(which, p.declare(opTypeVector, wide, 3)), uint32(2-axis))
}

// inGroups divides a coordinate by the size of a group on its axis.
func (p *printer) inGroups(division opcode, which uint32, axis uint64) id {
	return p.compute(division, p.integer(64), p.coordinate(which, axis), p.number(64, uint64(p.shape[2-axis])))
}

func (p *printer) group(axis uint64) id {
	switch {
	case p.loose:
		return p.inGroups(opUDiv, builtinGlobalInvocationID, axis)
	case p.kernel.AwaitsGroups: // it may be launched a group at a time
		return p.compute(opIAdd, p.integer(64), p.coordinate(builtinWorkgroupID, axis), p.inGroups(opUDiv, builtinGlobalOffset, axis))
	}
	return p.coordinate(builtinWorkgroupID, axis)
}

func (p *printer) local(axis uint64) id {
	if p.loose {
		return p.inGroups(opUMod, builtinGlobalInvocationID, axis)
	}
	return p.coordinate(builtinLocalInvocationID, axis)
}

// thread prints the instructions that tell threads apart or make them meet.
func (p *printer) thread(v *ir.Value) id {
	word := p.integer(32)
	scope := func(s uint64) id { return p.number(32, s) }
	const allMemory = orderAcquireRelease | orderWorkgroupMemory | orderCrossWorkgroupMemory
	switch v.Op {
	case ir.GroupID:
		return p.compute(opUConvert, word, p.group(v.Imm))
	case ir.LocalID:
		return p.compute(opUConvert, word, p.local(v.Imm))
	case ir.LocalIndex:
		if !p.kernel.Uses(ir.Ballot, ir.Shuffle) {
			return p.compute(opUConvert, word, p.local(2))
		}
		// OpenCL does not say which items make a subgroup, so the subgroups say which items they are.
		p.require(canGroupNonUniform)
		first := p.compute(opIMul, word, p.builtin(builtinSubgroupID, word), p.number(32, ir.SubgroupSize))
		return p.compute(opIAdd, word, first, p.builtin(builtinSubgroupLocalInvocationID, word))
	case ir.Ballot:
		p.require(canGroupNonUniform, canGroupNonUniformBallot)
		votes := p.compute(opGroupNonUniformBallot, p.declare(opTypeVector, word, 4), scope(scopeSubgroup), p.value(v.Args[0]))
		return p.compute(opCompositeExtract, word, votes, 0)
	case ir.Shuffle:
		p.require(canGroupNonUniform, canGroupNonUniformShuffle)
		return p.compute(opGroupNonUniformShuffle, word, scope(scopeSubgroup), p.value(v.Args[0]), p.value(v.Args[1]))
	case ir.Fence:
		p.body.add(opMemoryBarrier, scope(scopeDevice), p.number(32, allMemory))
	case ir.Barrier:
		p.body.add(opControlBarrier, scope(scopeWorkgroup), scope(scopeWorkgroup), p.number(32, allMemory))
	default:
		panic("spirv: no instruction for " + v.Op.String())
	}
	return 0
}
