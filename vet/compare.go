package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

const numPath = "github.com/gander-gpu/gander/num"

// checkComparisons reports == and != on num's small floats, on the host too. Package num's own code and
// tests are about the encodings.
func (r *reporter) checkComparisons() {
	if path := r.pass.Pkg.Path(); path == numPath || path == numPath+"_test" {
		return
	}
	for _, file := range r.pass.Files {
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.BinaryExpr:
				if n.Op == token.EQL || n.Op == token.NEQ {
					r.checkComparison(n.OpPos, n.Op.String(), n.X, n.Y)
				}
			case *ast.SwitchStmt:
				if n.Tag != nil {
					r.checkComparison(n.Tag.Pos(), "switch", n.Tag)
				}
			}
		}
	}
}

func (r *reporter) checkComparison(pos token.Pos, how string, operands ...ast.Expr) {
	for _, operand := range operands {
		if small := smallFloatIn(r.pass.TypesInfo.TypeOf(operand)); small != nil {
			r.report(pos, "compare", fmt.Errorf("%s compares the encodings of num.%s, so that a NaN equals itself and -0 differs from +0; "+
				"use its method Equal, or compare Bits() if that is meant", how, small.Obj().Name()))
			return
		}
	}
}

// smallFloatIn gives a small float that == on values of type t compares, or nil.
func smallFloatIn(t types.Type) *types.Named {
	if t == nil {
		return nil
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && isSmallFloat(named) {
		return named
	}
	var inner []types.Type
	switch u := t.Underlying().(type) {
	case *types.Array:
		inner = append(inner, u.Elem())
	case *types.Struct:
		for field := range u.Fields() {
			inner = append(inner, field.Type())
		}
	}
	if param, ok := types.Unalias(t).(*types.TypeParam); ok {
		for _, allowed := range allowedBy(param.Constraint()) {
			if named, ok := types.Unalias(allowed).(*types.Named); ok && isSmallFloat(named) {
				return named
			}
		}
	}
	for _, t := range inner {
		if small := smallFloatIn(t); small != nil {
			return small
		}
	}
	return nil
}

func isSmallFloat(t *types.Named) bool {
	if pkg := t.Obj().Pkg(); pkg == nil || pkg.Path() != numPath {
		return false
	}
	_, isStruct := t.Underlying().(*types.Struct)
	bits, _, _ := types.LookupFieldOrMethod(t, false, nil, "Bits")
	return isStruct && bits != nil
}

// allowedBy lists the types that a constraint names. It gives none for an intersection, which may exclude them.
func allowedBy(constraint types.Type) (all []types.Type) {
	switch u := constraint.Underlying().(type) {
	case *types.Union:
		for term := range u.Terms() {
			all = append(all, allowedBy(term.Type())...)
		}
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			if named := allowedBy(embedded); all != nil && named != nil {
				return nil
			} else if named != nil {
				all = named
			}
		}
	default:
		all = append(all, constraint)
	}
	return all
}
