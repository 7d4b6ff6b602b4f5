package source

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// fault is a type error.
type fault struct {
	pos     token.Pos
	message string
}

// Fault returns the first type error in [from, to), reworded for a user, or nil.
func (p *Program) Fault(from, to token.Pos) *Error {
	return p.fault(from, to, map[types.Object]bool{})
}

// Explain returns the reason why an object's type is invalid or has an invalid part, or nil.
func (p *Program) Explain(obj types.Object) *Error {
	return p.explain(obj, map[types.Object]bool{})
}

func (p *Program) fault(from, to token.Pos, seen map[types.Object]bool) *Error {
	var first *fault
	for i, f := range p.faults {
		if from <= f.pos && f.pos < to && (first == nil || f.precedes(*first)) {
			first = &p.faults[i]
		}
	}
	if first == nil {
		return nil
	}
	path := p.enclosing(first.pos)
	if err := p.missingName(path); err != nil {
		return err
	}
	// Any other error follows from a declaration that is out of reach.
	for _, n := range path {
		if err := p.explainUses(n, seen); err != nil {
			return err
		}
		if _, ok := n.(ast.Expr); !ok {
			break
		}
	}
	return p.errorf(first.pos, "%s", first.message)
}

// precedes orders faults by position, but causes before their consequences.
func (f fault) precedes(g fault) bool {
	if a, b := f.isConsequence(), g.isConsequence(); a != b {
		return b
	}
	return f.pos < g.pos
}

func (f fault) isConsequence() bool { return strings.Contains(f.message, "invalid type") }

// enclosing returns the nodes around a position, from the innermost outward.
func (p *Program) enclosing(pos token.Pos) []ast.Node {
	f := p.files[p.Fset.File(pos)]
	if f == nil {
		return nil
	}
	var path []ast.Node
	ast.Inspect(f.syntax, func(n ast.Node) bool {
		if n == nil || !contains(n, pos) {
			return false
		}
		// A declared function's type starts at "func", and so spans its receiver and name.
		if t, ok := n.(*ast.FuncType); ok && pos < t.Params.Pos() && (t.TypeParams == nil || pos < t.TypeParams.Pos()) {
			return false
		}
		path = append(path, n)
		return true
	})
	slices.Reverse(path)
	return path
}

// missingName explains an error at the start of path if that is a name which was not found.
func (p *Program) missingName(path []ast.Node) *Error {
	if len(path) < 2 {
		return nil
	}
	id, ok := path[0].(*ast.Ident)
	if !ok || p.Info.Uses[id] != nil {
		return nil
	}
	if def := p.Info.Defs[id]; def != nil && !isEmbedded(def) {
		return nil
	}
	sel, _ := path[1].(*ast.SelectorExpr)
	if sel != nil && sel.Sel == id {
		x, _ := sel.X.(*ast.Ident)
		name, ok := p.Info.Uses[x].(*types.PkgName)
		if !ok {
			return nil
		}
		k, err := p.load(name.Imported().Path())
		if err != nil {
			return p.errorf(sel.Pos(), "%v", err)
		}
		return p.errorf(sel.Pos(), "%s", k.lacks(id.Name))
	}
	// The name comes from a dot import, or is that of a package whose name is not the conventional one.
	f := p.files[p.Fset.File(id.Pos())]
	var suspects []string
	for _, spec := range f.syntax.Imports {
		k := p.open(importPath(spec))
		dot := spec.Name != nil && spec.Name.Name == "." && id.IsExported()
		renamed := spec.Name == nil && sel != nil && !k.standard
		switch {
		case k.fsys == nil && (dot || renamed):
			suspects = append(suspects, k.path)
		case dot && k.standIn():
			return p.errorf(id.Pos(), "%s", k.lacks(id.Name))
		}
	}
	switch len(suspects) {
	case 0:
		return p.errorf(id.Pos(), "%s", f.pkg.lacks(id.Name))
	case 1:
		return p.errorf(id.Pos(), "%s", p.unregistered(p.open(suspects[0])))
	}
	return p.errorf(id.Pos(), "%s comes from a package that is not registered (%s); %s", id.Name, strings.Join(suspects, " or "), howToRegister+"\n\t"+howToBundle+" PACKAGE")
}

// isEmbedded reports whether obj is a field whose name is also a use of a type.
func isEmbedded(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	return ok && v.Embedded()
}

func (p *Program) explain(obj types.Object, seen map[types.Object]bool) *Error {
	if obj == nil || seen[obj] {
		return nil
	}
	seen[obj] = true
	for _, n := range definition(p.enclosing(obj.Pos())) {
		if err := p.fault(n.Pos(), n.End(), seen); err != nil {
			return err
		}
		if err := p.explainUses(n, seen); err != nil {
			return err
		}
	}
	return nil
}

// explainUses explains the first faulty object that a node uses.
func (p *Program) explainUses(node ast.Node, seen map[types.Object]bool) *Error {
	for n := range ast.Preorder(node) {
		id, _ := n.(*ast.Ident)
		if obj := p.Info.Uses[id]; obj != nil && isFaulty(obj) {
			if err := p.explain(obj, seen); err != nil {
				return err
			}
		}
	}
	return nil
}

func isFaulty(obj types.Object) bool {
	switch obj.(type) {
	case *types.PkgName, *types.Builtin, *types.Label:
		return false
	}
	return hasPart(obj.Type(), isInvalid)
}

func isInvalid(t types.Type) bool { return t == types.Typ[types.Invalid] }

// definition returns the syntax that decides the type of the name at the start of path.
func definition(path []ast.Node) []ast.Node {
	for i, n := range path {
		switch n := n.(type) {
		case *ast.Field, *ast.TypeSpec, *ast.AssignStmt:
			return []ast.Node{n}
		case *ast.ValueSpec:
			if group := path[i+1].(*ast.GenDecl); group.Tok == token.CONST {
				// A constant without a value repeats the last one that has one.
				at := slices.Index(group.Specs, ast.Spec(n))
				for at > 0 && group.Specs[at].(*ast.ValueSpec).Values == nil {
					at--
				}
				return []ast.Node{group.Specs[at], n}
			}
			if n.Type != nil {
				return []ast.Node{n.Type}
			}
			return []ast.Node{n}
		case *ast.RangeStmt:
			return []ast.Node{n.X}
		case *ast.FuncDecl:
			return []ast.Node{n.Type}
		}
	}
	return nil
}

const howToRegister = "add to it:\n" +
	"\t//go:embed *.go\n" +
	"\tvar source embed.FS\n" +
	"\tfunc init() { gander.Register(source) }"

const howToBundle = "or, if it is not yours to edit, run: gander bundle"

// unregistered says that kernels cannot use a package, and what to do.
func (p *Program) unregistered(k *pkg) string {
	switch {
	case k.path == "C":
		return "kernels cannot use cgo"
	case k.path == "fmt" || k.path == "log":
		return fmt.Sprintf("package %s is not available in kernels; print with kernel.Printf (%s)", k.path, p.standardChoice())
	case k.path == "math/rand" || k.path == "math/rand/v2":
		return fmt.Sprintf("package %s is not available in kernels; pass a Key of Gander's package random, and draw from key.Stream(t.Index())", k.path)
	case k.path == "sync" || k.path == "sync/atomic":
		return fmt.Sprintf("package %s is not available in kernels; use kernel.AtomicAdd and its kin, or t.Barrier", k.path)
	case k.standard:
		return fmt.Sprintf("package %s is not available in kernels; %s", k.path, p.standardChoice())
	case k.types.Name() == "main" || strings.HasSuffix(k.path, "_test"):
		return fmt.Sprintf("package %s is not registered; %s", k.path, howToRegister)
	}
	return fmt.Sprintf("package %s is not registered; %s\n\t%s %[1]s", k.path, howToRegister, howToBundle)
}

func (p *Program) standardChoice() string {
	paths := []string{"unsafe"}
	for path := range p.registered() {
		if p.build.isStandard(path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return "of the standard library, kernels may use " + strings.Join(paths, ", ")
}

func incomplete(path string) string {
	return fmt.Sprintf("package %s must register all its files, as one left out could change the meaning of the rest; "+
		"embed them with //go:embed *.go and call gander.Register in that same package", path)
}

// lacks says that k's source does not declare a name that the binary's does.
func (k *pkg) lacks(name string) string {
	if k.standIn() {
		return fmt.Sprintf("%s.%s is not available in kernels; write it in Go, or compute it on the host", k.types.Name(), name)
	}
	return fmt.Sprintf("%s is not in the registered source of package %s; embed all its files with //go:embed *.go", name, k.path)
}
