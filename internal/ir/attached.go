package ir

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
)

// Aux is what an instruction holds beside its operands: a *Table, a *Message, a *Callee or a Refusal.
type Aux interface{ describe() string }

// Table is constant data: a string, or a package-level variable that never changes.
type Table struct {
	Name   string
	Number uint64 // tells the tables of one program apart
	Data   []byte
}

func (t *Table) describe() string { return t.Name }

// Callee finds the function that a Call runs.
type Callee struct {
	Name string
	// Resolve gives the function for a Symbol, or nil if the call cannot be meant for that symbol.
	Resolve func(symbol uint64) *Func
}

func (c *Callee) describe() string { return c.Name }

// Refusal completes the sentence "kernel k ...": what it cannot do, why, and what to do instead.
type Refusal string

func (r Refusal) describe() string { return strconv.Quote(string(r)) }

// Message is the text of a panic or of a Printf, which the host formats from the words that an item sends.
type Message struct {
	Format string
	// Negative replaces Format, and takes only the first operand, when that is a negative integer.
	Negative string
	// Kinds lists the operands. A complex number takes two words, as does a string: an address and a length.
	Kinds []reflect.Kind
	// Printed says, in a kernel's list of sites, that the message is not a panic's.
	Printed bool
}

func (m *Message) describe() string { return strconv.Quote(m.Format) }

// Text formats the message; text reads a string out of the kernel's tables.
func (m *Message) Text(words []uint64, text func(address, n uint64) string) string {
	if m.Negative != "" && m.Kinds[0] == reflect.Int64 && int64(words[0]) < 0 {
		return fmt.Sprintf(m.Negative, int64(words[0]))
	}
	operands := make([]any, len(m.Kinds))
	for i, kind := range m.Kinds {
		operands[i], words = operand(kind, words, text)
	}
	return fmt.Sprintf(m.Format, operands...)
}

var integerTypes = map[reflect.Kind]reflect.Type{
	reflect.Int: reflect.TypeFor[int](), reflect.Uint: reflect.TypeFor[uint](),
	reflect.Int8: reflect.TypeFor[int8](), reflect.Uint8: reflect.TypeFor[uint8](),
	reflect.Int16: reflect.TypeFor[int16](), reflect.Uint16: reflect.TypeFor[uint16](),
	reflect.Int32: reflect.TypeFor[int32](), reflect.Uint32: reflect.TypeFor[uint32](),
	reflect.Int64: reflect.TypeFor[int64](), reflect.Uint64: reflect.TypeFor[uint64](),
	reflect.Uintptr: reflect.TypeFor[uintptr](),
}

func operand(kind reflect.Kind, w []uint64, text func(address, n uint64) string) (value any, rest []uint64) {
	switch kind {
	case reflect.Bool:
		return w[0] != 0, w[1:]
	case reflect.Float32:
		return f32(w[0]), w[1:]
	case reflect.Float64:
		return math.Float64frombits(w[0]), w[1:]
	case reflect.Complex64:
		return complex(f32(w[0]), f32(w[1])), w[2:]
	case reflect.Complex128:
		return complex(math.Float64frombits(w[0]), math.Float64frombits(w[1])), w[2:]
	case reflect.String:
		return text(w[0], w[1]), w[2:]
	}
	return reflect.ValueOf(w[0]).Convert(integerTypes[kind]).Interface(), w[1:]
}

// Error is the reason that a kernel cannot run on a device. Pos carries the call path.
type Error struct {
	Pos    *Pos
	Reason Refusal
}

func (e *Error) Error() string { return e.Pos.String() + ": " + string(e.Reason) }
