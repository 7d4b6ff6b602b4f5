package isel

import (
	"fmt"
	"unsafe"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
	"github.com/gander-gpu/gander/internal/target/x86/gang"
	"github.com/gander-gpu/gander/internal/target/x86/regalloc"
)

// ISA is the table of what an instruction set can do.
type ISA struct {
	VectorBytes int
	Registers   int // vector ones
	// EVEX stands for what AVX-512 adds: opmasks, masked accesses to bytes and halves, scatters,
	// permutations of two vectors, and all arithmetic on 8-byte integers.
	EVEX bool
}

// Frame begins the memory of one gang, to which [FrameReg] points. After it come scratch space, the
// items' private variables and spilled registers.
type Frame struct {
	Resume, Next uintptr // where the gang goes on after a Yield, and the frame of the gang that runs meanwhile
	Args, Shared uintptr
	Params       [2]uintptr // those of the scheduled function
	Streaming    uintptr    // Stream or Cache
}

// FrameReg holds the address of the running gang's Frame. RAX and RDX are scratch registers.
const FrameReg = asm.RBX

// Margin is how far before and after shared memory and frames the code may read.
const Margin = 4096

// Output is selected code.
type Output struct {
	*regalloc.Func
	Pool       []byte // constants, which go at the start of the code
	FrameBytes int    // without spills; a multiple of 64
	Streamed   int    // the bytes that an item stores in ways that can bypass the caches
}

// gen is the state of selection.
type gen struct {
	ISA
	Output
	width  int // lanes in a gang
	lanes  *opt.Lanes
	live   []bool
	used   []bool
	values []*value

	block *regalloc.Block
	from  int32 // see [asm.Inst]
	depth int   // of loops, those that selection adds among them
	cold  bool  // the current code seldom runs
	loops []*loop

	all        *value          // the mask of all lanes
	mask       *value          // that of the active ones
	idle       *regalloc.Block // where to go when none is left
	flow       []flow
	constructs map[*ir.Value]*construct // those that are being selected
	gangEnd    *ir.Value
	epilogue   func() // finishes the lanes that wait only to end

	forms     map[formKey][]asm.Reg
	scoped    []formKey // the forms that end with a region
	constants map[string]asm.Reg
	outputs   map[*ir.Value]bool // the stores to arrays that the kernel never reads
	leads     map[*ir.Value]int
	storeLead int
	inRows    bool
	fetched   map[*ir.Value][]int64 // the offsets from a pointer at which runs are prefetched
	loaded    map[*ir.Value]piece   // the loads that were made ahead, with their records
	fields    []*ir.Value           // strided stores that wait for their neighbours
}

// Select translates a scheduled function.
func Select(scheduled gang.Func, isa ISA) Output {
	f := scheduled.Func
	g := &gen{
		ISA: isa, width: f.GroupSize(), live: f.Live(), used: make([]bool, f.Values), values: make([]*value, f.Values),
		Output: Output{Func: &regalloc.Func{Homes: map[asm.Reg]asm.Mem{}}, FrameBytes: buffersEnd},
		leads:  scheduled.Leads, storeLead: scheduled.StoreLead, inRows: scheduled.InRows, gangEnd: scheduled.Items,
		fetched: map[*ir.Value][]int64{}, loaded: map[*ir.Value]piece{},
		constructs: map[*ir.Value]*construct{}, forms: map[formKey][]asm.Reg{}, constants: map[string]asm.Reg{},
	}
	g.lanes = opt.AnalyzeLanes(f, func(v *ir.Value) (opt.Variation, bool) {
		if v.Op == ir.LocalIndex {
			return opt.Variation{Stride: 1}, true
		}
		return opt.Variation{}, v.Op == ir.Local || v.Op == ir.Ballot || g.width == 1
	})
	g.analyzeFlow(f)
	g.findOutputs(f)
	g.all = g.tabulate(ir.Bool, func(int) uint64 { return 1 })
	g.mask, g.idle = g.all, new(regalloc.Block)

	g.start(new(regalloc.Block))
	for i, p := range f.Params {
		g.values[p.ID] = g.loadScalar(p.Type, int(p.Type.Size()), frame(int(unsafe.Offsetof(Frame{}.Params))+8*i))
	}
	g.region(f.Body)
	g.start(g.idle)
	if g.Streamed > 0 {
		g.emit(asm.Inst{Op: asm.SFENCE})
	}
	return g.Output
}

func frame(offset int) asm.Mem { return asm.Mem{Base: FrameReg, Disp: int32(offset)} }

// reserve takes memory from the frame.
func (g *gen) reserve(bytes int) asm.Mem {
	m := frame(g.FrameBytes)
	g.FrameBytes += (bytes + 63) &^ 63
	return m
}

func (g *gen) region(body ir.Region) {
	wasCold := g.cold
	g.scope(func() {
		for i, v := range body {
			if !g.live[v.ID] {
				continue
			}
			if !v.Op.IsPure() && v.Op != ir.Store && v.Flags&ir.ReadOnly == 0 && !g.passesFields(v) {
				g.storeFields()
			}
			g.from = v.ID + 1
			if v.Op == ir.Load {
				g.loadAhead(body[:i], body[i:])
			}
			if v.Op.IsConstruct() {
				g.construct(v, body[i+1:])
			} else if x := g.instruction(v); x != nil {
				g.define(v, x)
			}
		}
	})
	g.cold = wasCold
}

// define makes x the value of v. Two values may share registers but not a name, as forms hang on it.
func (g *gen) define(v *ir.Value, x *value) {
	named := *x
	named.typ, named.def, named.depth = v.Type, v, len(g.loops)
	g.values[v.ID] = &named
}

func (g *gen) instruction(v *ir.Value) *value {
	switch {
	case v.Op.IsArithmetic():
		return g.arithmetic(v)
	case v.Op == ir.Load, v.Op == ir.AtomicLoad:
		// On x86 every aligned load acquires, and every store releases.
		return g.load(v)
	case v.Op == ir.Store, v.Op == ir.AtomicStore:
		g.store(v)
		return nil
	case v.Op.IsAtomic():
		return g.atomic(v)
	}
	args := frame(int(unsafe.Offsetof(Frame{}.Args)))
	switch v.Op {
	case ir.Arg:
		return g.loadScalar(v.Type, int(v.Type.Size()), asm.Mem{Base: g.loadScalar(ir.Ptr, 8, args).scalar, Disp: int32(v.Imm)})
	case ir.ArgBlock:
		return g.loadScalar(ir.Ptr, 8, args)
	case ir.SharedBase:
		return g.loadScalar(ir.Ptr, 8, frame(int(unsafe.Offsetof(Frame{}.Shared))))
	case ir.Local:
		return g.uniform(ir.Ptr, g.lea(8, g.reserve(int(v.Imm))))
	case ir.LocalIndex:
		return g.steps(v.Type, 1)
	case ir.Ballot:
		return g.uniform(ir.I32, g.active(g.value(v.Args[0])))
	case ir.Shuffle:
		return g.shuffle(g.value(v.Args[0]), g.value(v.Args[1]))
	case ir.Fence:
		// A locked instruction orders as much as MFENCE, without waiting for the prefetches in flight.
		g.gpr(4, asm.Inst{Op: asm.XADD, Tied: g.integer(4, 0), Mem: buffer(0)})
	case ir.Barrier:
		if g.epilogue != nil {
			g.epilogue()
		}
		g.emit(asm.Inst{Op: asm.Yield})
	case ir.Break:
		g.leave(v)
	case ir.Continue:
		g.repeat(v)
	case ir.Exit, ir.Unreachable:
		g.jump(g.idle)
	default:
		panic(fmt.Sprintf("x86: unexpected %v", v.Op))
	}
	return nil
}

// arithmetic selects a pure operation, or works out its value in each lane if that is constant.
func (g *gen) arithmetic(v *ir.Value) *value {
	if x, lane := wideShuffle(v); x != nil && g.value(lane).known != nil && g.value(x).shape == varying {
		return g.shuffle(g.value(x), g.value(lane))
	}
	args := make([]*value, len(v.Args))
	known := true
	for i, a := range v.Args {
		args[i] = g.value(a)
		known = known && args[i].known != nil
	}
	variation := g.lanes.Of(v)
	var x *value
	switch {
	case known:
		x = g.tabulate(v.Type, func(lane int) uint64 {
			var in [3]uint64
			for i, a := range args {
				in[i] = a.at(lane)
			}
			return ir.Eval(v.Op, v.InType(), v.Type, v.Imm, in[0], in[1], in[2])
		})
	case variation.Varying:
		return g.vectorOp(v.Op, v.Type, v.Int(), args)
	default:
		if x = g.uniformOp(v.Op, v.Type, v.Int(), args); variation.Stride == 0 {
			return x
		}
		x = g.uniform(v.Type, g.scalar(x))
	}
	if variation.Stride != 0 {
		x.shape, x.stride = stepping, variation.Stride
	}
	return x
}

// do applies an operation whose type follows from its operands.
func (g *gen) do(op ir.Op, args ...*value) *value {
	t := args[len(args)-1].typ
	if op.IsCompare() {
		t = ir.Bool
	}
	return g.convert(op, t, args...)
}

// doInt is do with a constant as the second operand.
func (g *gen) doInt(op ir.Op, x *value, n int64) *value {
	return g.do(op, x, g.constant(x.typ, uint64(n)))
}

// convert applies an operation that gives a t.
func (g *gen) convert(op ir.Op, t ir.Type, args ...*value) *value {
	for _, a := range args {
		if a.shape != uniform {
			return g.vectorOp(op, t, 0, args)
		}
	}
	return g.uniformOp(op, t, 0, args)
}

func (g *gen) vectorOp(op ir.Op, t ir.Type, imm int64, args []*value) *value {
	x, y := args[0], args[len(args)-1]
	switch {
	case op == ir.Select:
		return g.choose(x, args[1], y)
	case op.IsCompare():
		return g.compare(op, x, y)
	case t == ir.Bool:
		return g.logic(op, x, y)
	case op <= ir.SignExt:
		return g.integerOp(op, imm, x, y)
	case op <= ir.RoundEven:
		return g.floatOp(op, args)
	case op == ir.Field:
		return g.doInt(ir.Add, x, imm)
	case op == ir.Index:
		if y.typ == ir.I32 {
			y = g.convert(ir.Extend, ir.I64, y)
		}
		return g.do(ir.Add, g.doInt(ir.Mul, y, imm), x)
	}
	return g.conversion(op, t, x)
}
