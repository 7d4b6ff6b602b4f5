package asm

// Op is an operation: an opcode, and the fields of the encoding in which its operands go.
type Op struct {
	Name string
	// Swapped, if set, gives the same result with B exchanged for Tied, or for A if there is no Tied.
	Swapped *Op

	code   uint32 // three bytes: the mandatory prefix, the last byte of the escape, the opcode
	digit  uint8  // the opcode's extension, in the forms that have one
	form   form
	traits Trait
}

// form says which operands go in the fields reg, vvvv and r/m.
type form uint8

const (
	bare       form = iota
	dstAB           // Dst, A, B or Mem
	aB              // A, none, B or Mem
	aDst            // A, none, Dst
	digitDst        // digit, none, Dst
	digitB          // digit, Dst if any, B or Mem
	dstMaskMem      // Dst, Mask, Mem
	aMaskMem        // A, Mask, Mem
	immediate       // Dst is part of the opcode
	pseudo          // has no encoding
)

// Trait is a set of facts about an operation.
type Trait uint32

// The traits that matter beyond the encoding.
const (
	Effect     Trait = 1 << iota // matters even if nothing reads Dst
	NoMemory                     // B must be a register
	Compares                     // does nothing but set the flags
	ReadsFlags                   // depends on the flags

	vex      // has a VEX encoding
	evex     // has an EVEX encoding
	w1       // sets the W bit
	evexW1   // sets it in EVEX only
	sized    // takes a general operand, whose size chooses the W bit or a prefix
	long     // sets VEX.L whatever the size
	imm8     // ends in a byte
	imm32    // ends in four bytes, or in one if the opcode two higher allows
	maskLast // ends in the number of Mask
	lock     // takes the lock prefix
	// The memory operand, by whose size EVEX scales a short displacement, is not a whole vector.
	half
	quarter
	element

	both = vex | evex
)

// Is reports whether the operation has one of the traits.
func (op *Op) Is(t Trait) bool { return op.traits&t != 0 }

// Pair is one operation for lanes of 4 bytes and of 8.
type Pair [2]*Op

// Of gives the operation for lanes of that many bytes.
func (p Pair) Of(bytes int) *Op { return p[bytes/8] }

// ops lists every operation, for the test that checks them against a disassembler.
var ops []*Op

func define(name string, code uint32, f form, traits Trait) *Op {
	op := &Op{Name: name, code: code, form: f, traits: traits}
	ops = append(ops, op)
	return op
}

func (op *Op) slash(digit uint8) *Op {
	op.digit = digit
	return op
}

func (op *Op) commuting() *Op {
	op.Swapped = op
	return op
}

func (p Pair) commuting() Pair { return Pair{p[0].commuting(), p[1].commuting()} }

// floats defines the forms of an operation that differ by the prefix 66.
func floats(name string, code uint32, traits Trait) Pair {
	return Pair{define(name+"ps", code, dstAB, traits), define(name+"pd", 0x66_00_00|code, dstAB, traits|evexW1)}
}

// byW defines the forms of an operation that differ by the W bit.
func byW(narrow, wide string, code uint32, f form, traits Trait) Pair {
	return Pair{define(narrow, code, f, traits), define(wide, code, f, traits|w1)}
}

// ints defines the forms of an operation that differ by opcode.
func ints(name string, narrow, wide uint32, traits Trait) Pair {
	return Pair{define(name+"d", narrow, dstAB, traits), define(name+"q", wide, dstAB, traits|evexW1)}
}

// fused defines Dst = ±(A × B) ± Tied, with the form that overwrites a factor as its alternative.
func fused(name string, code uint32) Pair {
	sum := byW(name+"231ps", name+"231pd", code, dstAB, both)
	factor := byW(name+"213ps", name+"213pd", code-0x10, dstAB, both)
	for i := range sum {
		sum[i].Swapped, factor[i].Swapped = factor[i], sum[i]
	}
	return sum
}
