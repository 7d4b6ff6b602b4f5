package lower

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/source"
)

// Reasons that several constructs share.
const (
	noMaps     = "cannot use a map: it needs Go's runtime; use a slice or an array"
	noChannels = "cannot use a channel: it needs Go's scheduler; use kernel.Shared and Barrier, or atomics"
	allocates  = "it allocates; use a fixed-size array or kernel.Shared"
)

// refused unwinds the lowering of a statement.
type refused ir.Refusal

// refuse gives up on the current statement. The text completes the sentence "kernel k ...".
func (f *function) refuse(format string, args ...any) {
	panic(refused(fmt.Sprintf(format, args...)))
}

// withoutAdvice cuts from a reason what it says to do instead.
func withoutAdvice(reason string) string {
	reason, _, _ = strings.Cut(reason, "; ")
	return reason
}

// guarded runs lower; if that refuses, the code that it has added ends in a Refuse.
func (f *function) guarded(lower func()) {
	mark, targets, loops := f.Mark(), len(f.targets), f.loops
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refused:
			f.Abandon(mark)
			f.targets, f.loops = f.targets[:targets], loops
			clear(f.early)
			f.Refuse(ir.Refusal(r))
		default:
			panic(r)
		}
	}()
	lower()
}

// refuseUntyped refuses a node that did not type-check, as it leans on a package that is not registered.
func (f *function) refuseUntyped(n ast.Node) {
	f.at(n.Pos())
	fault := f.l.prog.Fault(n.Pos(), n.End())
	for n := range ast.Preorder(n) {
		id, _ := n.(*ast.Ident)
		if obj := f.info().Uses[id]; obj != nil && fault == nil {
			fault = f.l.prog.Explain(obj)
			if v, ok := obj.(*types.Var); ok && fault != nil && v.Kind() == types.PackageVar {
				f.refuseGlobal(v, reasonOf(fault))
			}
		}
	}
	if fault == nil && f.stmt != nil {
		fault = f.l.prog.Fault(f.stmt.Pos(), f.stmt.End())
	}
	what := "this"
	if call, ok := n.(*ast.CallExpr); ok {
		n = call.Fun
	}
	if e, ok := n.(ast.Expr); ok {
		what = types.ExprString(e)
	}
	f.refuseFault(what, fault)
}

func (f *function) refuseType(s *shape) {
	var fault *source.Error
	if s.unknown != nil {
		fault = f.l.prog.Explain(s.unknown)
	} else if f.stmt != nil {
		fault = f.l.prog.Fault(f.stmt.Pos(), f.stmt.End())
	} else if f.src != nil {
		fault = f.l.prog.Fault(f.src.Lit.Type.Pos(), f.src.Lit.Type.End())
	}
	what := "this type"
	if _, named := types.Unalias(s.typ).(*types.Named); named {
		what = "type " + typeName(s.typ)
	}
	f.refuseFault(what, fault)
}

func (f *function) refuseFault(what string, fault *source.Error) {
	if fault == nil {
		f.refuse("cannot use %s: it depends on a package that is not registered; call gander.Register in that package", what)
	}
	if rest, repeats := strings.CutPrefix(fault.Reason, what+" is "); repeats {
		f.refuse("cannot use %s: it is %s", what, rest)
	}
	f.refuse("cannot use %s: %s", what, fault.Reason)
}

// refuseRuntimeType refuses an operation on a map or a channel.
func (f *function) refuseRuntimeType(t types.Type) {
	switch t.Underlying().(type) {
	case *types.Map:
		f.refuse(noMaps)
	case *types.Chan:
		f.refuse(noChannels)
	}
}
