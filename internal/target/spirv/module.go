package spirv

import (
	"encoding/binary"
	"maps"
	"slices"
)

// id names a type, a constant, a value or a block.
type id = uint32

// section is instructions, as words.
type section []uint32

func (s *section) add(op opcode, operands ...uint32) {
	*s = append(append(*s, uint32(len(operands)+1)<<16|uint32(op)), operands...)
}

// module assembles the sections of a module, which are written in any order.
type module struct {
	bound                                   id
	capabilities                            map[uint32]bool
	preamble, strings, decorations, globals section
	parameters, variables, body             section
	declared                                map[declaration]id
}

// declaration is a type or a constant. Each may be declared only once.
type declaration struct {
	op       opcode
	operands [4]uint32
}

func (m *module) fresh() id {
	m.bound++
	return m.bound
}

// define adds an instruction that has a result; the first operand is the result's type, if it has one.
func (m *module) define(s *section, op opcode, operands ...uint32) id {
	result, at := m.fresh(), 0
	if forms[op].operands[0] == 't' {
		at = 1
	}
	s.add(op, slices.Insert(slices.Clone(operands), at, result)...)
	return result
}

func (m *module) declare(op opcode, operands ...uint32) id {
	key := declaration{op: op}
	copy(key.operands[:], operands)
	if m.declared[key] == 0 {
		m.declared[key] = m.define(&m.globals, op, operands...)
	}
	return m.declared[key]
}

// compute adds an instruction to the kernel's body.
func (m *module) compute(op opcode, typ id, operands ...uint32) id {
	return m.define(&m.body, op, append([]uint32{typ}, operands...)...)
}

func (m *module) require(capabilities ...uint32) {
	for _, c := range capabilities {
		m.capabilities[c] = true
	}
}

var integerCapabilities = map[int]uint32{8: canInt8, 16: canInt16, 32: canKernel, 64: canInt64}

func (m *module) integer(bits int) id {
	m.require(integerCapabilities[bits])
	return m.declare(opTypeInt, uint32(bits), 0)
}

func (m *module) pointerTo(c class, typ id) id { return m.declare(opTypePointer, uint32(c), typ) }

// words gives the type of an array of 8-byte words that holds the given bytes.
func (m *module) words(bytes int64) id {
	return m.declare(opTypeArray, m.integer(64), m.number(64, uint64(max(bytes+7, 8)/8)))
}

func (m *module) constant(typ id, bits int, x uint64) id {
	if bits == 64 {
		return m.declare(opConstant, typ, uint32(x), uint32(x>>32))
	}
	return m.declare(opConstant, typ, uint32(x))
}

func (m *module) number(bits int, x uint64) id { return m.constant(m.integer(bits), bits, x) }

// literal gives a string's words, which end with a zero byte.
func literal(s string) []uint32 {
	words := make([]uint32, len(s)/4+1)
	for i := range len(s) {
		words[i/4] |= uint32(s[i]) << (8 * (i % 4))
	}
	return words
}

func (m *module) bytes() []byte {
	version := uint32(0x00010000)
	if m.capabilities[canGroupNonUniform] {
		version = 0x00010300
	}
	head := section{magic, version, 0, m.bound + 1, 0}
	for _, c := range slices.Sorted(maps.Keys(m.capabilities)) {
		head.add(opCapability, c)
	}
	var out []byte
	for _, word := range slices.Concat(head, m.preamble, m.strings, m.decorations, m.globals, m.parameters, m.variables, m.body) {
		out = binary.LittleEndian.AppendUint32(out, word)
	}
	return out
}
