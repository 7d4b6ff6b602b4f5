package lower

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gander-gpu/gander/internal/source"
)

// frozenSet proves that package-level variables never change once their package is initialised.
type frozenSet struct {
	prog  *source.Program
	facts map[*types.Var]*variableFacts
}

// variableFacts is how a variable gets its value, unless err tells why that is not known.
type variableFacts struct {
	*source.Global
	function bool           // it is set once, to a function that captures nothing
	inits    []*source.Func // the init functions that may change it
	helpers  []types.Object // the functions that may do so for them, and that nothing else calls
	err      error
}

func (s *frozenSet) variable(v *types.Var) *variableFacts {
	if s.facts[v] == nil {
		facts := &variableFacts{}
		facts.err = s.prove(v, facts)
		s.facts[v] = facts
	}
	return s.facts[v]
}

func (s *frozenSet) prove(v *types.Var, facts *variableFacts) (err error) {
	if v.Exported() && v.Pkg().Name() != "main" {
		return errors.New("it is exported, so any package could change it")
	}
	if facts.Global, err = s.prog.Global(v); err != nil {
		return reasonOf(err)
	}
	facts.function = isFunction(s.prog.Info, facts.Value) && !types.IsInterface(v.Type())
	if part := opaquePart(v.Type(), map[types.Type]bool{}); part != "" && !facts.function {
		return fmt.Errorf("it holds %s", part)
	}
	for _, user := range facts.Users {
		search := newWriteSearch(s.prog, v)
		search.inert = facts.function
		w := search.in(user, user.Lit.Body, v)
		if w == nil {
			continue
		}
		if facts.function || !s.onlyInitRuns(user, facts) {
			return fmt.Errorf("%s %s, at %s", user.Name, w.what, s.line(w.pos))
		}
	}
	return nil
}

func reasonOf(err error) error {
	if fault, ok := errors.AsType[*source.Error](err); ok {
		return errors.New(withoutAdvice(fault.Reason))
	}
	return err
}

func (s *frozenSet) line(pos token.Pos) string {
	p := s.prog.Fset.Position(pos)
	return fmt.Sprintf("%s:%d", p.Filename, p.Line)
}

// onlyInitRuns reports whether fn is an init function or is mentioned only by such functions and
// their helpers, and notes them all. Should one of them keep it for later, the replay finds out.
func (s *frozenSet) onlyInitRuns(fn *source.Func, facts *variableFacts) bool {
	switch obj := fn.Object; {
	case fn.InitOrder > 0:
		facts.inits = append(facts.inits, fn)
		return true
	case obj == nil || obj.Exported() || obj.Signature().Recv() != nil || obj.Name() == "main":
		return false
	case slices.Contains(facts.helpers, types.Object(obj)):
		return true
	}
	facts.helpers = append(facts.helpers, fn.Object)
	users, err := s.prog.Users(fn.Object)
	return err == nil && len(users) > 0 && !slices.ContainsFunc(users, func(user *source.Func) bool { return !s.onlyInitRuns(user, facts) })
}

// isFunction reports whether e is a function literal or the name of a function.
func isFunction(info *types.Info, e ast.Expr) bool {
	_, literal := ast.Unparen(e).(*ast.FuncLit)
	return literal || functionName(info, e) != nil
}

// opaquePart names a part of t that is more than data, or gives "".
func opaquePart(t types.Type, seen map[types.Type]bool) string {
	if seen[t] {
		return ""
	}
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Map:
		return "a map"
	case *types.Chan:
		return "a channel"
	case *types.Signature:
		return "a function"
	case *types.Interface:
		return "an interface"
	case *types.Struct:
		for field := range t.Fields() {
			if part := opaquePart(field.Type(), seen); part != "" {
				return part
			}
		}
	case interface{ Elem() types.Type }:
		return opaquePart(t.Elem(), seen)
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return "an unsafe.Pointer"
		} else if t.Kind() == types.Invalid {
			return "an unknown type"
		}
	}
	return ""
}
