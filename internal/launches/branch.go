package launches

import (
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// reached tells whether a block is sure to be part of every instance of its function. One that a constant
// rules out is not, nor is one that a test of a type argument leads to.
func reached(b *ssa.BasicBlock) certainty {
	generic := b.Parent().TypeParams().Len() > 0
	for ; b.Idom() != nil; b = b.Idom() {
		branch, ok := b.Idom().Instrs[len(b.Idom().Instrs)-1].(*ssa.If)
		if !ok {
			continue
		}
		if c, ok := branch.Cond.(*ssa.Const); ok && len(b.Preds) == 1 && constant.BoolVal(c.Value) != (b == b.Idom().Succs[0]) {
			return doubtful
		}
		if generic && testsType(branch.Cond, map[ssa.Value]bool{}) {
			return doubtful
		}
	}
	return sure
}

// testsType reports whether v may be decided by the type arguments alone.
func testsType(v ssa.Value, seen map[ssa.Value]bool) bool {
	if seen[v] {
		return false
	}
	seen[v] = true
	switch v := v.(type) {
	case *ssa.TypeAssert:
		return true
	case *ssa.Const:
		_, zeroOfParam := types.Unalias(v.Type()).(*types.TypeParam)
		return zeroOfParam
	case *ssa.Call:
		if builtin, ok := v.Call.Value.(*ssa.Builtin); ok {
			if builtin.Name() == "Sizeof" || builtin.Name() == "Alignof" {
				return true
			}
		} else if types.Identical(v.Type(), types.Universe.Lookup("error").Type()) {
			return false
		} else if callee := v.Call.StaticCallee(); callee != nil && len(callee.TypeArgs()) > 0 && len(v.Call.Args) == 0 {
			return true
		}
	case *ssa.MakeInterface, *ssa.ChangeType:
		_, ofParam := types.Unalias((*v.(ssa.Instruction).Operands(nil)[0]).Type()).(*types.TypeParam)
		if ofParam && isInterface(v.Type()) {
			return true
		}
	case *ssa.Phi: // its value may be all that is left of the branch that chose it
		if slices.ContainsFunc(v.Block().Preds, func(b *ssa.BasicBlock) bool { return endsInTest(b, seen) || endsInTest(b.Idom(), seen) }) {
			return true
		}
	}
	instruction, ok := v.(ssa.Instruction)
	return ok && slices.ContainsFunc(instruction.Operands(nil), func(operand *ssa.Value) bool { return *operand != nil && testsType(*operand, seen) })
}

func endsInTest(b *ssa.BasicBlock, seen map[ssa.Value]bool) bool {
	if b == nil {
		return false
	}
	branch, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If)
	return ok && testsType(branch.Cond, seen)
}
