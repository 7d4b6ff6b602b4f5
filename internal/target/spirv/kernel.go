package spirv

import (
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/target"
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
	loose        bool   // see Entry
	hidesSigns   bool   // see signBit

	block id // the one being written
	joins map[*ir.Value]*join
	lines lineTable
}

func newPrinter(t Target, f *ir.Func) *printer {
	p := &printer{
		module: module{capabilities: map[uint32]bool{}, declared: map[declaration]id{}},
		target: t, kernel: f, origins: opt.FindOrigins(f), pos: f.Pos,
		ids: make([]id, f.Values), builtins: map[uint32]id{}, joins: map[*ir.Value]*join{},
	}
	p.planGroups()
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

	p.preamble.add(opEntryPoint, append(append([]uint32{executionModelKernel, function}, literal(target.Symbol(p.kernel.Name))...), p.inputs...)...)
	p.preamble.add(opExecutionMode, function, modeContractionOff)
	size := uint32(modeLocalSize)
	if p.loose {
		size = modeLocalSizeHint
	}
	p.preamble.add(opExecutionMode, function, size, uint32(p.shape[0]), uint32(p.shape[1]), uint32(p.shape[2]))
	if p.target.CPU && (p.kernel.Exchange > 0 || p.kernel.Uses(ir.Local)) {
		// The hint says that the kernel has vectors already. Without it, Intel's compiler may spend minutes
		// on making vectors of one that runs in rounds, and mixes up the items' own arrays.
		p.preamble.add(opExecutionMode, function, modeVecTypeHint, hintFloat4)
	}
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
