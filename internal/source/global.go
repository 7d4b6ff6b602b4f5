package source

import (
	"go/ast"
	"go/types"
	"slices"
)

// Global describes a package-level variable.
type Global struct {
	Init  *Func // a function without parameters that returns the initialiser, or nil if there is none
	Index int   // which result of Init is the variable's: 1 for b in "var a, b = f()"

	Value ast.Expr // the initialiser itself

	// Users are all functions and other initialisers of the package that mention the variable.
	Users []*Func
}

// Global returns what the variable's own package does with it.
func (p *Program) Global(v *types.Var) (*Global, error) {
	home := p.decls[v]
	if home == nil {
		return nil, p.errorf(v.Pos(), "%s is not a package-level variable of a registered package", v.Name())
	}
	if by := p.setBy(v, home); by != "" {
		return nil, p.errorf(v.Pos(), "it may get its value from %s, which kernels cannot see", by)
	}
	g := &Global{}
	spec := home.node.(*ast.ValueSpec)
	var err error
	if len(spec.Values) > 0 {
		i := slices.IndexFunc(spec.Names, func(id *ast.Ident) bool { return p.Info.Defs[id] == v })
		if len(spec.Values) < len(spec.Names) {
			g.Index, i = i, 0
		}
		if g.Init, err = p.initialiser(home, i); err != nil {
			return nil, err
		}
		g.Value = spec.Values[i]
	}
	g.Users, err = p.Users(v)
	g.Users = slices.DeleteFunc(g.Users, func(f *Func) bool { return f == g.Init })
	return g, err
}

// Users returns the functions and initialisers of its own package that may mention a package-level
// object. One may do so by an identifier that Info does not resolve.
func (p *Program) Users(obj types.Object) ([]*Func, error) {
	var all []*Func
	for _, d := range p.decls[obj].file.pkg.decls {
		users, err := p.usersIn(d, obj)
		if err != nil {
			return nil, err
		}
		all = append(all, users...)
	}
	return all, nil
}

// setBy returns the means by which the toolchain may give a variable a value, or "".
func (p *Program) setBy(v *types.Var, d *decl) string {
	for _, f := range d.file.pkg.files {
		for _, group := range f.syntax.Comments {
			for _, args := range directives(group, "linkname") {
				if len(args) > 0 && args[0] == v.Name() {
					return "//go:linkname"
				}
			}
		}
	}
	if len(directives(d.doc, "embed")) > 0 {
		return "//go:embed"
	}
	if types.Identical(v.Type(), types.Typ[types.String]) && p.build.linkerMaySet(v.Name()) {
		return "the linker's -X flag"
	}
	return ""
}

// usersIn returns the function or initialisers of d that mention v.
func (p *Program) usersIn(d *decl, v types.Object) ([]*Func, error) {
	uses := func(node ast.Node) bool {
		named := false
		mentions(node, func(name, _ string) { named = named || name == v.Name() })
		if !named {
			return false
		}
		p.checkFully(d)
		for n := range ast.Preorder(node) {
			// The checker may skip the operands of a faulty expression, so an unresolved name counts.
			if id, ok := n.(*ast.Ident); ok && id.Name == v.Name() {
				if obj := p.Info.ObjectOf(id); obj == v || obj == nil {
					return true
				}
			}
		}
		return false
	}
	var users []*Func
	switch node := d.node.(type) {
	case *ast.FuncDecl:
		if node.Body != nil && uses(node.Body) {
			f, err := p.declaredFunc(d)
			return []*Func{f}, err
		}
	case *ast.ValueSpec:
		for i, value := range node.Values {
			if uses(value) {
				f, err := p.initialiser(d, i)
				if err != nil {
					return nil, err
				}
				users = append(users, f)
			}
		}
	}
	return users, nil
}

// initialiser wraps the i'th value of a checked line of variables in a function that returns it.
func (p *Program) initialiser(d *decl, i int) (*Func, error) {
	spec := d.node.(*ast.ValueSpec)
	value, names := spec.Values[i], spec.Names
	if f := d.funcs[names[i]]; f != nil {
		return f, nil
	}
	if len(spec.Values) == len(names) {
		names = names[i : i+1]
	}
	var results []*types.Var
	for _, id := range names {
		results = append(results, types.NewParam(id.Pos(), d.file.pkg.types, "", p.Info.Defs[id].Type()))
	}
	ret := &ast.ReturnStmt{Return: value.Pos(), Results: []ast.Expr{value}}
	lit := &ast.FuncLit{
		Type: &ast.FuncType{Func: value.Pos(), Params: &ast.FieldList{}},
		Body: &ast.BlockStmt{Lbrace: value.Pos(), List: []ast.Stmt{ret}, Rbrace: value.End() - 1},
	}
	p.setSignature(lit, nil, types.NewTuple(results...), false)
	return p.newFunc(d, names[0], "the initialiser of "+names[0].Name, lit)
}
