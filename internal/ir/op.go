package ir

// Op says what an instruction does. No operation traps, and Go's rules for shifts, division and
// conversion are spelled out with Check and Select, so a pure operation may always be run early.
type Op uint8

// The operations. Those marked † are gone before a back end sees the kernel.
const (
	Invalid Op = iota

	Const  // the bits in Imm
	Param  // parameter Imm of the Loop in Target, or of the function
	Result // result Imm of Target

	Arg        // the bytes at offset Imm of the launch's arguments
	ArgBlock   // the address of the launch's arguments, which are read-only
	SharedBase // the address of the group's shared memory
	Item       // the item's coordinate in the range, on axis Imm
	GroupID    // its group's coordinate among the groups, on axis Imm
	LocalID    // its coordinate in its group, on axis Imm
	GroupSize  // † the size of a group on axis Imm
	LocalIndex // its row-major position in its group
	Global     // † the address of the *Table in Aux
	Symbol     // † the identity of a function or a dynamic type: number Imm

	Add
	Sub
	Mul
	MulHi  // the upper half of the signed product
	MulHiU // the upper half of the unsigned product
	Div    // any value for a zero divisor or an overflow
	DivU
	Rem
	RemU
	Min
	MinU
	Max
	MaxU
	And // of integers or booleans, as are Or and Xor
	Or
	Xor
	Not // of a boolean
	Shl // both operands have one type; any value unless the count is below the width
	Shr
	ShrU
	Clz
	Ctz
	PopCount
	Reverse
	SignExt // extends the low Imm bits of an I32

	FAdd
	FSub
	FMul
	FDiv
	FMin // as Go's min: NaN if either operand is, and -0 below +0
	FMax
	FNeg // flips the sign bit, of a NaN too
	FAbs // clears the sign bit, of a NaN too
	Sqrt
	FMA
	Floor
	Ceil
	Trunc
	RoundEven

	Eq // of integers or pointers
	Ne
	Lt
	LtU
	Le
	LeU
	Precedes // whether one pointer is below another; any value if they point into different objects
	FEq
	FNe // true if either operand is NaN
	FLt
	FLe
	Select // Args[1] if Args[0], else Args[2]

	Narrow   // I64 to I32
	Extend   // I32 to I64, signed
	ExtendU  // I32 to I64, unsigned
	ToInt    // toward zero; the lowest integer for NaN and out of range
	ToFloat  // from a signed integer
	ToFloatU // from an unsigned integer
	FConvert // between F32 and F64
	Bitcast

	// Small floats are zero-extended bits in an I32. Each conversion is the function of package
	// intrinsic that the table Intrinsics names.
	F16ToF32
	F32ToF16
	F64ToF16
	F32ToBF16
	E4M3ToF32
	F32ToE4M3
	F32ToE5M2

	Field // the pointer Args[0] plus Imm bytes
	Index // the pointer Args[0] plus Args[1], a signed I32 or I64, times Imm bytes

	Local   // the address of Imm bytes of the item's own, 8-aligned and uninitialised
	Shared  // † the address of Args[0] zeroed elements of Args[1] bytes; a nonzero Imm and the count name one block
	Load    // Imm bytes at Args[0], zero-extended; with Results, that many consecutive values, aligned as a whole
	AllLive // † true only where the passes know that the whole group is there, and then for all its items
	Ballot  // an I32 with a bit for each live lane of the subgroup whose Args[0] is true
	Shuffle // the I32 Args[0] of lane Args[1], which is below 32; any value if that lane is not live

	Store // the low Imm bytes of Args[1] at Args[0]; with more operands, consecutive values, aligned as a whole

	// An atomic operation acts on Imm bytes at Args[0] and gives what they held, zero-extended.
	AtomicLoad  // acquires
	AtomicStore // releases
	AtomicSwap  // acquires and releases
	AtomicCAS   // stores Args[2] if it finds Args[1]; acquires and releases
	AtomicAdd   // of integers or floats; this and the rest are relaxed
	AtomicMin   // of signed integers or floats
	AtomicMinU
	AtomicMax
	AtomicMaxU
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicAddF16
	AtomicAddBF16

	// The operations on tiles wait for a whole subgroup. But for LoadMatrices, each is the function of package
	// intrinsic that the table TileIntrinsics names. A back end sees only those that it lists as optional.
	LoadTile     // †
	LoadMatrices // four quadrants of a tile, of whose 32 lines in shared memory each lane has one at Args[0]; transposed if Imm is 1
	MultiplyF16
	MultiplyBF16

	CopyAsync // begins to copy Imm aligned bytes from Args[1], in global memory, to Args[0], in shared memory; optional
	Await     // ends a batch of those, and waits for all but the latest Args[0] batches; a back end sees it only with them

	Fence   // orders the item's earlier accesses before its later ones, for the whole device
	Barrier // waits for the group's live items, and orders their accesses
	Check   // † panics with the *Message in Aux and Args[1:], unless Args[0]
	Quit    // † ends the item if one of the launch has panicked
	Print   // † writes the *Message in Aux with Args
	Call    // † calls what the *Callee in Aux makes of the Symbol Args[0], with Args[1:]

	Block // runs Body
	If    // runs Body if Args[0], else Else
	Loop  // runs Body with Params set to Args

	Break       // leaves Target, an enclosing construct, with Args as its Results
	Continue    // only at the end of a Loop's own Body: repeats it with Params set to Args
	Return      // † only at the end of a function's own Body
	Exit        // ends the item
	Panic       // † a Check that fails
	Refuse      // † code that no device can run: an error, the Refusal in Aux, unless it proves dead
	Unreachable // follows a construct that is never left by its end

	numOps
)

var opNames = [numOps]string{
	Const: "const", Param: "param", Result: "result",
	Arg: "arg", ArgBlock: "argblock", SharedBase: "sharedbase", Item: "item", GroupID: "groupid",
	LocalID: "localid", GroupSize: "groupsize", LocalIndex: "localindex", Global: "global", Symbol: "symbol",
	Add: "add", Sub: "sub", Mul: "mul", MulHi: "mulhi", MulHiU: "mulhi.u", Div: "div", DivU: "div.u",
	Rem: "rem", RemU: "rem.u", Min: "min", MinU: "min.u", Max: "max", MaxU: "max.u",
	And: "and", Or: "or", Xor: "xor", Not: "not", Shl: "shl", Shr: "shr", ShrU: "shr.u",
	Clz: "clz", Ctz: "ctz", PopCount: "popcount", Reverse: "reverse", SignExt: "signext",
	FAdd: "fadd", FSub: "fsub", FMul: "fmul", FDiv: "fdiv", FMin: "fmin", FMax: "fmax", FNeg: "fneg",
	FAbs: "fabs", Sqrt: "sqrt", FMA: "fma", Floor: "floor", Ceil: "ceil", Trunc: "trunc", RoundEven: "roundeven",
	Eq: "eq", Ne: "ne", Lt: "lt", LtU: "lt.u", Le: "le", LeU: "le.u",
	Precedes: "precedes", FEq: "feq", FNe: "fne", FLt: "flt", FLe: "fle", Select: "select",
	Narrow: "narrow", Extend: "extend", ExtendU: "extend.u", ToInt: "toint", ToFloat: "tofloat",
	ToFloatU: "tofloat.u", FConvert: "fconvert", Bitcast: "bitcast",
	F16ToF32: "f16tof32", F32ToF16: "f32tof16", F64ToF16: "f64tof16", F32ToBF16: "f32tobf16",
	E4M3ToF32: "e4m3tof32", F32ToE4M3: "f32toe4m3", F32ToE5M2: "f32toe5m2",
	Field: "field", Index: "index", Local: "local", Shared: "shared", Load: "load",
	AllLive: "alllive", Ballot: "ballot", Shuffle: "shuffle", Store: "store",
	AtomicLoad: "atomic.load", AtomicStore: "atomic.store", AtomicSwap: "atomic.swap", AtomicCAS: "atomic.cas",
	AtomicAdd: "atomic.add", AtomicMin: "atomic.min", AtomicMinU: "atomic.min.u", AtomicMax: "atomic.max",
	AtomicMaxU: "atomic.max.u", AtomicAnd: "atomic.and", AtomicOr: "atomic.or", AtomicXor: "atomic.xor",
	AtomicAddF16: "atomic.add.f16", AtomicAddBF16: "atomic.add.bf16",
	LoadTile: "loadtile", LoadMatrices: "loadmatrices", MultiplyF16: "multiply.f16", MultiplyBF16: "multiply.bf16",
	CopyAsync: "copyasync", Await: "await",
	Fence: "fence", Barrier: "barrier", Check: "check", Quit: "quit", Print: "print", Call: "call",
	Block: "block", If: "if", Loop: "loop", Break: "break", Continue: "continue", Return: "return",
	Exit: "exit", Panic: "panic", Refuse: "refuse", Unreachable: "unreachable",
}

func (op Op) String() string { return opNames[op] }

// IsPure reports whether the operation depends on nothing but its operands, its launch and its item.
func (op Op) IsPure() bool { return Arg <= op && op <= Index }

// IsArithmetic reports whether [Eval] can compute the operation.
func (op Op) IsArithmetic() bool { return Add <= op && op <= Index }

// IsCompare reports whether the operation compares two numbers or pointers.
func (op Op) IsCompare() bool { return Eq <= op && op <= FLe }

// IsAtomic reports whether the operation is an atomic access.
func (op Op) IsAtomic() bool { return AtomicLoad <= op && op <= AtomicAddBF16 }

// Reads reports whether the operation reads the memory at its first operand.
func (op Op) Reads() bool {
	return op == Load || op == LoadTile || op.IsAtomic() && op != AtomicStore
}

// Writes reports whether the operation may write the memory at its first operand.
func (op Op) Writes() bool { return op == Store || op.IsAtomic() && op != AtomicLoad }

// IsSync reports whether the operation waits for other items.
func (op Op) IsSync() bool { return op == Barrier || op == Ballot || op == Shuffle || op.IsTile() }

// IsTile reports whether the operation is one of a subgroup on a matrix.
func (op Op) IsTile() bool { return LoadTile <= op && op <= MultiplyBF16 }

// IsConstruct reports whether the operation holds regions.
func (op Op) IsConstruct() bool { return Block <= op && op <= Loop }

// IsTerminator reports whether the operation ends a region.
func (op Op) IsTerminator() bool { return op >= Break }

// HasEffect reports whether the operation matters even if nothing uses its value.
func (op Op) HasEffect() bool { return Store <= op && op <= Call || op >= Return }

func (op Op) commutes() bool {
	switch op {
	case Add, Mul, MulHi, MulHiU, Min, MinU, Max, MaxU, And, Or, Xor, FAdd, FMul, FMin, FMax, Eq, Ne, FEq, FNe:
		return true
	}
	return false
}

// Form is an operation with the types of its first operand and its result.
type Form struct {
	Op      Op
	In, Out Type
}

// Form gives the form of an arithmetic instruction.
func (v *Value) Form() Form { return Form{v.Op, v.Args[0].Type, v.Type} }

// Intrinsics pairs the scalar functions of package intrinsic with the operations that stand for them.
// A target that lacks an operation compiles the function's body in its place.
var Intrinsics = map[string]Form{
	"Float32bits": {Bitcast, F32, I32}, "Float32frombits": {Bitcast, I32, F32},
	"Float64bits": {Bitcast, F64, I64}, "Float64frombits": {Bitcast, I64, F64},
	"Sqrt32": {Sqrt, F32, F32}, "Sqrt64": {Sqrt, F64, F64},
	"Floor32": {Floor, F32, F32}, "Floor64": {Floor, F64, F64},
	"Ceil32": {Ceil, F32, F32}, "Ceil64": {Ceil, F64, F64},
	"Trunc32": {Trunc, F32, F32}, "Trunc64": {Trunc, F64, F64},
	"RoundEven32": {RoundEven, F32, F32}, "RoundEven64": {RoundEven, F64, F64},
	"Abs32": {FAbs, F32, F32}, "Abs64": {FAbs, F64, F64},
	"FMA32": {FMA, F32, F32}, "FMA64": {FMA, F64, F64},
	"Min32": {FMin, F32, F32}, "Min64": {FMin, F64, F64},
	"Max32": {FMax, F32, F32}, "Max64": {FMax, F64, F64},
	"LeadingZeros32": {Clz, I32, I32}, "LeadingZeros64": {Clz, I64, I64},
	"TrailingZeros32": {Ctz, I32, I32}, "TrailingZeros64": {Ctz, I64, I64},
	"OnesCount32": {PopCount, I32, I32}, "OnesCount64": {PopCount, I64, I64},
	"Reverse32": {Reverse, I32, I32}, "Reverse64": {Reverse, I64, I64},
	"MulHi32": {MulHiU, I32, I32}, "MulHi64": {MulHiU, I64, I64},
	"MulHiSigned32": {MulHi, I32, I32}, "MulHiSigned64": {MulHi, I64, I64},
	"F16ToF32": {F16ToF32, I32, F32}, "F32ToF16": {F32ToF16, F32, I32}, "F64ToF16": {F64ToF16, F64, I32},
	"F32ToBF16": {F32ToBF16, F32, I32}, "E4M3FNToF32": {E4M3ToF32, I32, F32},
	"F32ToE4M3FNSat": {F32ToE4M3, F32, I32}, "F32ToE5M2Sat": {F32ToE5M2, F32, I32},
}

// TileIntrinsics is [Intrinsics] for the operations on tiles. Their operands lack the function's first, the item.
var TileIntrinsics = map[Op]string{LoadTile: "LoadTile", MultiplyF16: "MultiplyF16", MultiplyBF16: "MultiplyBF16"}

var atomicArithmetic = map[Op][2]Op{ // for integers and for floats
	AtomicAdd: {Add, FAdd}, AtomicMin: {Min, FMin}, AtomicMax: {Max, FMax},
	AtomicMinU: {MinU}, AtomicMaxU: {MaxU}, AtomicAnd: {And}, AtomicOr: {Or}, AtomicXor: {Xor},
}

// AtomicArithmetic gives the operation by which an atomic instruction combines memory with its operand,
// if there is one.
func (v *Value) AtomicArithmetic() (Op, bool) {
	ops, ok := atomicArithmetic[v.Op]
	if v.Type.IsFloat() {
		return ops[1], ok
	}
	return ops[0], ok
}
