package lower

import (
	"fmt"
	"go/types"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/source"
)

// Composite is a function argument that has no source: a list of calls, made in order.
type Composite struct {
	At     int64 // where it is among the kernel's arguments
	Base   int64 // where the values that are bound to it begin
	Calls  []Call
	Result Operand // if its type has one
}

// Call is a step of a Composite. Its function has at most one result.
type Call struct {
	Func int // among the launch's functions
	Args []Operand
}

// Operand is a value in a Composite: an OperandKind and a number.
type Operand int64

// OperandKind says what the number of an Operand means.
type OperandKind uint8

// The kinds of operand.
const (
	Constant  OperandKind = iota // the number itself, an int
	Parameter                    // that parameter of the composite
	Result                       // the result of that call
	Bound                        // what lies that many bytes past Base, with the type that its use asks for
)

// Of gives the operand of kind k with the number n.
func (k OperandKind) Of(n int) Operand { return Operand(n)<<2 | Operand(k) }

// Split undoes [OperandKind.Of].
func (o Operand) Split() (OperandKind, int) { return OperandKind(o & 3), int(o >> 2) }

// composite gives the function of type sig that makes the calls of c.
func (f *function) composite(c Composite, sig *types.Signature, funcs []source.Ref) *symbol {
	body := func(g *function, params []value) value {
		g.Pos = f.Pos
		callees, results := map[int]*symbol{}, make([]operand, len(c.Calls))
		get := func(o Operand, want types.Type) value {
			var x operand
			switch kind, n := o.Split(); kind {
			case Constant:
				x = operand{typ: types.Typ[types.Int], val: value{g.Int(ir.I64, int64(n))}}
			case Parameter:
				x = operand{typ: sig.Params().At(n).Type(), val: params[n]}
			case Result:
				x = results[n]
			case Bound:
				return g.argument(want, c.Base+int64(n), nil)
			}
			if !types.Identical(x.typ, want) {
				panic(fmt.Errorf("a composite %v uses a %v as a %v", sig, x.typ, want))
			}
			return x.val
		}
		for i, call := range c.Calls {
			if callees[call.Func] == nil {
				callees[call.Func] = g.reference(funcs[call.Func])
			}
			callee := callees[call.Func].typ.(*types.Signature)
			var args value
			for k, o := range call.Args {
				args = append(args, get(o, callee.Params().At(k).Type())...)
			}
			if results[i].val = g.callSymbol(callees[call.Func], args); callee.Results().Len() > 0 {
				results[i].typ = callee.Results().At(0).Type()
			}
		}
		if sig.Results().Len() == 0 {
			return nil
		}
		return get(c.Result, sig.Results().At(0).Type())
	}
	return f.l.newSymbol(sig, func() *ir.Func { return f.thunk(f.name, sig.Params(), body) })
}
