package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// measure lowers unsafe.Sizeof, Alignof or Offsetof, which in generic code are not constants.
func (f *function) measure(name string, e ast.Expr) int64 {
	switch t := f.shape(f.typeOf(e)).typ; name {
	case "Sizeof":
		return goSizes.Sizeof(t)
	case "Alignof":
		return goSizes.Alignof(t)
	}
	s := ast.Unparen(e).(*ast.SelectorExpr)
	t, _ := pointee(f.typeOf(s.X))
	var offset int64
	for _, i := range f.info().Selections[s].Index() {
		fields := slices.Collect(t.Underlying().(*types.Struct).Fields())
		t, offset = fields[i].Type(), offset+goSizes.Offsetsof(fields)[i]
	}
	return offset
}

// view lowers unsafe.Slice or unsafe.String.
func (f *function) view(name string, p, n *ir.Value) value {
	fault := "runtime error: unsafe." + name
	f.check(f.Op(ir.Le, f.int(0), n), &ir.Message{Format: fault + ": len out of range"})
	f.check(f.Op(ir.Or, f.Op(ir.Ne, p, f.null()), f.OpInt(ir.Eq, n, 0)), &ir.Message{Format: fault + ": ptr is nil and len is not zero"})
	if name == "String" {
		return value{p, n}
	}
	return value{p, n, n}
}
