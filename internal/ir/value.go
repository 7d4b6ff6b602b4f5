package ir

import (
	"fmt"
	"iter"
	"math"
	"math/bits"
	"path"
)

// Type is the type of a value. Integers have no sign: operations do. Go's 8- and 16-bit integers
// are held in an I32, extended as their Go type says.
type Type uint8

// The types.
const (
	Void Type = iota
	Bool
	I32
	I64
	F32
	F64
	Ptr
)

func (t Type) String() string {
	return [...]string{"void", "bool", "i32", "i64", "f32", "f64", "ptr"}[t]
}

// Size is the number of bytes that a whole value of the type takes in memory.
func (t Type) Size() int64 { return [...]int64{0, 1, 4, 8, 4, 8, 8}[t] }

// Bits is the width of the type.
func (t Type) Bits() int {
	if t == Bool {
		return 1
	}
	return int(t.Size()) * 8
}

// Mask has a one for each bit of the type.
func (t Type) Mask() uint64 { return ^uint64(0) >> (64 - t.Bits()) }

// Signed reads the bits of a value of the type as a two's complement number.
func (t Type) Signed(x uint64) int64 {
	if t == I32 {
		return int64(int32(x))
	}
	return int64(x)
}

// IsInt reports whether t is I32 or I64.
func (t Type) IsInt() bool { return t == I32 || t == I64 }

// IsFloat reports whether t is F32 or F64.
func (t Type) IsFloat() bool { return t == F32 || t == F64 }

// Word is the integer type as wide as t.
func (t Type) Word() Type {
	if t.Size() == 8 {
		return I64
	}
	return I32
}

// Flags qualify an instruction.
type Flags uint8

const (
	// Fast lets a float operation be fused or approximated, and promises nothing about NaN or,
	// for ToInt, about operands out of range.
	Fast Flags = 1 << iota
	// Small says of an I32 Add, Sub or Mul that wherever its result matters, the exact result is near
	// enough to zero (see SmallLimit) that neither it nor the same sum without its constant wraps.
	Small
	// ReadOnly says of a Load that nothing writes its memory while the kernel runs.
	ReadOnly
	// Relaxed says of an atomic load, store or exchange that it orders no other access.
	Relaxed
	// Converged says of a Barrier that all live items of a group reach this very instruction together.
	Converged
	// Async says of a Store that it may take place as late as the Await that waits for it. No back end sees it.
	Async
)

// SmallLimit bounds the magnitude of values that may be marked Small. The room between it and
// 2^31 lets the builder move constants of up to smallOffset out of sums.
const SmallLimit = 1 << 30

const smallOffset = 1 << 22

// Value is an instruction and the value that it gives. Const, Param and Result values stand in no region.
type Value struct {
	Op    Op
	Type  Type
	Flags Flags
	ID    int32  // unique in the function, and below Func.Values
	depth int32  // of the region that holds it, while that is being built
	Imm   uint64 // see each Op
	Zero  uint64 // bits known to be zero
	Args  []*Value
	Pos   *Pos
	// Target is the construct that a Break leaves or a Continue repeats, or the owner of a Param or Result.
	Target *Value
	Aux    Aux
	*Nest
}

// Nest holds the parts of a construct or of an instruction with several results. It is never nil.
type Nest struct {
	Body, Else Region
	Params     []*Value // of a Loop
	Results    []*Value
	Breaks     []*Value // every Break that leaves the construct

	carried []*Var // while it is being built
}

var noNest Nest

// Region is a list of instructions that ends in a terminator.
type Region []*Value

// Last is the region's terminator.
func (r Region) Last() *Value { return r[len(r)-1] }

// All visits the instructions of r in program order, each construct before what it holds.
func (r Region) All() iter.Seq[*Value] {
	return func(yield func(*Value) bool) { r.walk(yield) }
}

func (r Region) walk(yield func(*Value) bool) bool {
	for _, v := range r {
		if !yield(v) || !v.Body.walk(yield) || !v.Else.walk(yield) {
			return false
		}
	}
	return true
}

// Contains reports whether any instruction in r, at any depth, satisfies f.
func (r Region) Contains(f func(*Value) bool) bool {
	return !r.walk(func(v *Value) bool { return !f(v) })
}

// Size counts the instructions in r at all depths.
func (r Region) Size() int {
	n := len(r)
	for _, v := range r {
		n += v.Body.Size() + v.Else.Size()
	}
	return n
}

// Func is a function, which ends in Return, or a kernel, which has no parameters and ends in Exit.
type Func struct {
	Name    string
	Pos     *Pos // of a kernel's declaration, which is also that of the code that passes add around it; may be nil
	Params  []*Value
	Results []Type
	Body    Region
	Values  int    // one more than the highest ID
	Group   [3]int // the shape of a kernel's groups; axis 2 is innermost
	ArgSize int64  // the bytes of a finished kernel's block of arguments
	// WholeGroups says of a finished kernel that the range of each of its launches ends where a group does.
	WholeGroups bool
	// Exchange is the bytes of its ExchangeMemory, and AwaitsGroups says that it may wait for another
	// group. Both are set only for a target with strict barriers.
	Exchange     int64
	AwaitsGroups bool

	live []bool
}

// GroupSize is the number of items in one of a kernel's groups.
func (f *Func) GroupSize() int { return f.Group[0] * f.Group[1] * f.Group[2] }

// Uses reports whether f holds one of the operations.
func (f *Func) Uses(ops ...Op) bool {
	var wanted [numOps]bool
	for _, op := range ops {
		wanted[op] = true
	}
	return f.Body.Contains(func(v *Value) bool { return wanted[v.Op] })
}

// Int is the value of an integer constant, or the offset or scale of a Field or Index.
func (v *Value) Int() int64 { return v.Type.Signed(v.Imm) }

// Float is the value of a float constant.
func (v *Value) Float() float64 {
	if v.Type == F32 {
		return float64(math.Float32frombits(uint32(v.Imm)))
	}
	return math.Float64frombits(v.Imm)
}

// Is reports whether v is the integer, pointer or boolean constant n.
func (v *Value) Is(n int64) bool { return v.Op == Const && v.Imm == uint64(n)&v.Type.Mask() }

// Log2 gives k if v is the constant 2^k. A shift left by a constant is always written as a Mul.
func (v *Value) Log2() (k int, ok bool) {
	return bits.TrailingZeros64(v.Imm), v.Op == Const && bits.OnesCount64(v.Imm) == 1
}

// NonNegative reports whether the sign bit of v is known to be clear.
func (v *Value) NonNegative() bool { return v.Zero>>(v.Type.Bits()-1)&1 != 0 }

// Alignment is the largest power of two, up to 2^30, that v is known to be a multiple of.
func (v *Value) Alignment() int64 { return 1 << min(bits.TrailingZeros64(^v.Zero), 30) }

// Address splits a pointer into a base and a constant offset.
func (v *Value) Address() (base *Value, offset int64) {
	if v.Op == Field {
		return v.Args[0], v.Int()
	}
	return v, 0
}

// IsGuard reports whether v has the form `if c { ...; leave }`: what follows it runs only if c is false.
func (v *Value) IsGuard() bool {
	return v.Op == If && len(v.Else) == 1 && len(v.Breaks) == 1 && v.Breaks[0] == v.Else[0]
}

// Sources visits the values that a Loop's Param or a construct's Result may take.
func (v *Value) Sources() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		owner := v.Target
		if v.Op == Param {
			if owner != nil && yield(owner.Args[v.Imm]) && owner.Body.Last().Op == Continue {
				yield(owner.Body.Last().Args[v.Imm])
			}
			return
		}
		for _, br := range owner.Breaks {
			if !yield(br.Args[v.Imm]) {
				return
			}
		}
	}
}

// Pos is a place in Go source.
type Pos struct {
	Dir          string // of File's package, as the binary's own line table spells it; empty if unknown
	File         string // a base name
	Line, Column int
	Func         string
	InLoop       bool // within Func
	Unchecked    bool // Func has that directive
	Library      bool // in Gander's own source, so that its caller is the better place to report
	Caller       *Pos // the inlined call that led here; kept only for instructions that can be reported
}

func (p *Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// User is the innermost place on the call path that is not in Gander's own source.
func (p *Pos) User() *Pos {
	for p.Library && p.Caller != nil {
		p = p.Caller
	}
	return p
}

// Path is the name by which a profiler or a debugger finds the file.
func (p *Pos) Path() string { return path.Join(p.Dir, p.File) }

// Source is the place that dumps and line tables give for an instruction: the user's own line where
// one led to it, so that the work of num.Exp shows at its call. It may be nil.
func (v *Value) Source() *Pos {
	if v.Pos != nil && !v.Pos.User().Library {
		return v.Pos.User()
	}
	return v.Pos
}
