package spirv

import (
	"strings"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
)

// MaxByValue is the largest block of arguments that a kernel takes by value. Every device has room for
// 1024 bytes of parameters, among which is the pointer to shared memory.
const MaxByValue = 1024 - 8

type printer struct {
	module
	target  Target
	kernel  *ir.Func
	origins *opt.Origins
	pos     *ir.Pos
	refusal *ir.Error

	ids          []id // by ID
	std          id
	args, shared id
	builtins     map[uint32]id
	inputs       []id
	shape        [3]int // of the driver's groups, the innermost axis first

	block id // the one being written
	joins map[*ir.Value]*join
}

func newPrinter(t Target, f *ir.Func) *printer {
	p := &printer{
		module: module{capabilities: map[uint32]bool{}, declared: map[declaration]id{}},
		target: t, kernel: f, origins: opt.FindOrigins(f), pos: f.Pos,
		ids: make([]id, f.Values), builtins: map[uint32]id{}, joins: map[*ir.Value]*join{},
		shape: [3]int{f.GroupSize(), 1, 1},
	}
	if f.Uses(ir.LocalID) {
		p.shape = [3]int{f.Group[2], f.Group[1], f.Group[0]}
	}
	return p
}

// function prints the kernel. Its parameters are the block of arguments and, if it has any, its shared memory.
func (p *printer) function() {
	p.require(canAddresses, canKernel)
	p.std = p.define(&p.preamble, opExtInstImport, literal("OpenCL.std")...)
	p.preamble.add(opMemoryModel, addressingPhysical64, memoryModelOpenCL)

	void, parameters := p.declare(opTypeVoid), []id{p.bytePointer(classCrossWorkgroup)}
	if p.argumentClass() == classFunction {
		parameters[0] = p.pointerTo(classFunction, p.declare(opTypeStruct, p.words(p.kernel.ArgSize)))
	}
	if p.kernel.Body.Contains(func(v *ir.Value) bool { return v.Op == ir.SharedBase && v.Imm != ir.ExchangeMemory }) {
		// A driver aligns the memory for the type that the parameter points to.
		parameters = append(parameters, p.pointerTo(classWorkgroup, p.declare(opTypeVector, p.integer(32), ir.VectorSize/4)))
	}
	function := p.define(&p.parameters, opFunction, void, 0, p.declare(opTypeFunction, append([]id{void}, parameters...)...))
	p.args = p.define(&p.parameters, opFunctionParameter, parameters[0])
	if len(parameters) > 1 {
		p.shared = p.define(&p.parameters, opFunctionParameter, parameters[1])
	}
	p.block = p.define(&p.parameters, opLabel)
	if p.argumentClass() == classFunction {
		p.decorations.add(opDecorate, p.args, decorationFuncParamAttr, parameterByVal)
		p.args = p.compute(opBitcast, p.bytePointer(classFunction), p.args)
	}
	if p.kernel.AwaitsGroups { // the variable tells the driver, even if the kernel never asks for its group
		p.coordinate(builtinGlobalOffset, 0)
	}
	p.region(p.kernel.Body)
	p.body.add(opFunctionEnd)

	p.preamble.add(opEntryPoint, append(append([]uint32{executionModelKernel, function}, literal(identifier(p.kernel.Name))...), p.inputs...)...)
	p.preamble.add(opExecutionMode, function, modeContractionOff)
	p.preamble.add(opExecutionMode, function, modeLocalSize, uint32(p.shape[0]), uint32(p.shape[1]), uint32(p.shape[2]))
	if p.capabilities[canGroupNonUniform] {
		p.require(canSubgroupDispatch)
		p.preamble.add(opExecutionMode, function, modeSubgroupSize, ir.SubgroupSize)
	}
}

func (p *printer) argumentClass() class {
	if p.kernel.ArgSize > MaxByValue {
		return classCrossWorkgroup
	}
	return classFunction
}

// identifier makes of a Go function's name one that no driver reserves, and that is fit for a file.
func identifier(name string) string {
	const longest = 60
	return "go_" + strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name[:min(len(name), longest)])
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

// thread prints the instructions that tell threads apart or make them meet.
func (p *printer) thread(v *ir.Value) id {
	word, wide := p.integer(32), p.integer(64)
	scope := func(s uint64) id { return p.number(32, s) }
	const allMemory = orderAcquireRelease | orderWorkgroupMemory | orderCrossWorkgroupMemory
	switch v.Op {
	case ir.GroupID:
		group := p.coordinate(builtinWorkgroupID, v.Imm)
		if p.kernel.AwaitsGroups { // it may be launched a group at a time
			before := p.compute(opUDiv, wide, p.coordinate(builtinGlobalOffset, v.Imm), p.number(64, uint64(p.shape[2-v.Imm])))
			group = p.compute(opIAdd, wide, group, before)
		}
		return p.compute(opUConvert, word, group)
	case ir.LocalID:
		return p.compute(opUConvert, word, p.coordinate(builtinLocalInvocationID, v.Imm))
	case ir.LocalIndex:
		if !p.kernel.Uses(ir.Ballot, ir.Shuffle) {
			return p.compute(opUConvert, word, p.coordinate(builtinLocalInvocationID, 2))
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
