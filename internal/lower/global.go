package lower

import (
	"encoding/binary"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/gander-gpu/gander/internal/interp"
	"github.com/gander-gpu/gander/internal/ir"
)

// A program cannot find a package-level variable by its name. So a kernel may read only one that is
// proved never to change once its package is initialised (frozen.go), and its value is computed
// again from the source (replay.go).

// global is the value of a package-level variable, or why a kernel cannot have it.
type global struct {
	datum
	err error
}

// datum is a value that is known at compile time.
type datum struct {
	table            *ir.Table // all of it, if it holds no address
	parts            []datum   // else its fields or elements, or the one thing that it points to
	length, capacity int64
}

// maxParts bounds the pieces of a datum. A table cannot hold an address, so each item joins them itself.
const maxParts = 512

// global reads a package-level variable.
func (f *function) global(v *types.Var) operand {
	t := f.shape(v.Type()).typ
	facts := f.l.frozen.variable(v)
	f.refuseGlobal(v, facts.err)
	switch r := f.l.replay; {
	case facts.function:
		return operand{typ: t, val: f.callSymbol(f.l.instance(facts.Init, nil), nil)}
	case r != nil && r.pkg == v.Pkg():
		return operand{typ: t, addr: f.Const(ir.Ptr, r.address(f, v))}
	case len(facts.inits) > 0 && f.l.Initialising(v.Pkg().Path()):
		f.refuse("cannot use %s while its package is being initialised, as an init function changes it; launch later, or pass it as an argument", v.Name())
	}
	g := f.l.globals[v]
	if g == nil {
		g = &global{}
		if g.table = f.literalTable(v, facts); g.table == nil {
			g.datum, g.err = f.l.replayed(v)
		}
		f.l.globals[v] = g
	}
	f.refuseGlobal(v, g.err)
	return f.recall(t, g.datum)
}

func (f *function) refuseGlobal(v *types.Var, err error) {
	if err != nil {
		f.refuse("cannot use %s: %v; pass it as an argument", v.Name(), err)
	}
}

// literalTable gives the bytes of a variable that is only ever set to a literal of constants, or nil.
func (f *function) literalTable(v *types.Var, facts *variableFacts) *ir.Table {
	s := f.shape(v.Type())
	if s.pointers || s.size > interp.MaxMemory || len(facts.inits) > 0 || facts.Init == nil || !isLiteral(f.info(), facts.Value) {
		return nil
	}
	data, ok := make([]byte, s.size), false
	g := f.l.newFunction(v.Name(), facts.Init, nil)
	g.guarded(func() { ok = g.encode(data, s.typ, g.expr(facts.Value)) })
	if !ok {
		return nil
	}
	return f.l.table(v.Name(), data)
}

func isLiteral(info *types.Info, e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.KeyValueExpr:
		return isLiteral(info, e.Value)
	case *ast.CompositeLit:
		return !slices.ContainsFunc(e.Elts, func(e ast.Expr) bool { return !isLiteral(info, e) })
	}
	return info.Types[e].Value != nil
}

// referent gives the type of the memory that a value of type t, of which d tells the size, points to.
func (d datum) referent(t types.Type) types.Type {
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		return t.Elem()
	case *types.Slice:
		return types.NewArray(t.Elem(), d.capacity)
	}
	return types.NewArray(types.Typ[types.Byte], d.length)
}

func isAggregate(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return true
	}
	return false
}

// recall gives a datum as an operand.
func (f *function) recall(t types.Type, d datum) operand {
	switch {
	case d.table != nil:
		return operand{typ: t, addr: f.Global(f.l.table(d.table.Name, d.table.Data)), stable: true}
	case isAggregate(t):
		return operand{typ: t, members: d.parts, stable: true}
	case d.parts == nil:
		return operand{typ: t, val: f.zero(t)}
	}
	v := value{f.spill(f.recall(d.referent(t), d.parts[0])), f.int(d.length), f.int(d.capacity)}
	return operand{typ: t, val: v[:len(f.shape(t).leaves)]}
}

// join makes the value of an operand that is still in pieces.
func (f *function) join(x operand) value {
	parts := make([]part, len(x.members))
	for i := range parts {
		parts[i] = part{int64(i), f.load(f.project(x, int64(i)))}
	}
	return f.compose(x.typ, parts)
}

// snapshot copies a value out of the memory of a replay.
type snapshot struct {
	types   typeSet
	machine *interp.Machine
	name    string
	parts   int
}

var errScattered = fmt.Errorf("it is scattered over more than %d pieces of memory", maxParts)

func (s *snapshot) take(t types.Type, address uint64) (datum, error) {
	shape := s.types.of(t)
	bytes := s.machine.Bytes(address, uint64(shape.size))
	if s.parts++; s.parts > maxParts {
		return datum{}, errScattered
	}
	if !shape.pointers {
		return datum{table: &ir.Table{Name: s.name, Data: slices.Clone(bytes)}}, nil
	}
	var d datum
	var err error
	add := func(t types.Type, address uint64) {
		part, failure := s.take(t, address)
		d.parts, err = append(d.parts, part), failure
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for i := 0; i < u.NumFields() && err == nil; i++ {
			add(u.Field(i).Type(), address+uint64(shape.offsets[i]))
		}
	case *types.Array:
		for i := int64(0); i < u.Len() && err == nil; i++ {
			add(u.Elem(), address+uint64(i*s.types.of(u.Elem()).size))
		}
	default:
		var words [3]uint64
		for i := range len(bytes) / 8 {
			words[i] = binary.NativeEndian.Uint64(bytes[8*i:])
		}
		if d.length, d.capacity = int64(words[1]), int64(words[2]); words[0] != 0 {
			add(d.referent(t), words[0])
		}
	}
	return d, err
}
