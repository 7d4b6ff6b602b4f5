package reduce

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A unit is a declaration at the top of a file, or one of a group that can stand without the others.
type unit struct {
	ast.Node
	file    *file
	keyword string // that a member of a group lacks
	doc     *ast.CommentGroup
	names   []*ast.Ident
}

func (c *checked) units() (all []*unit) {
	for _, f := range c.files {
		for _, decl := range f.Decls {
			switch d := decl.(type) {
			case *ast.FuncDecl:
				all = append(all, &unit{Node: d, file: f, doc: d.Doc, names: []*ast.Ident{d.Name}})
			case *ast.GenDecl:
				all = append(all, c.members(f, d)...)
			}
		}
	}
	return all
}

func (c *checked) members(f *file, d *ast.GenDecl) (members []*unit) {
	whole := &unit{Node: d, file: f, doc: d.Doc}
	together := !d.Lparen.IsValid()
	for _, spec := range d.Specs {
		member := &unit{Node: spec, file: f, keyword: d.Tok.String() + " "}
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			return nil
		case *ast.TypeSpec:
			member.doc, member.names = spec.Doc, []*ast.Ident{spec.Name}
		case *ast.ValueSpec:
			member.doc, member.names = spec.Doc, spec.Names
			counts := slices.ContainsFunc(identifiers(spec), func(id *ast.Ident) bool { return id.Name == "iota" })
			together = together || d.Tok == token.CONST && (counts || len(spec.Values) == 0)
		}
		members, whole.names = append(members, member), append(whole.names, member.names...)
	}
	if together {
		return []*unit{whole}
	}
	return members
}

func identifiers(n ast.Node) (list []*ast.Ident) {
	for n := range ast.Preorder(n) {
		if id, ok := n.(*ast.Ident); ok {
			list = append(list, id)
		}
	}
	return list
}

// reach splits the units by whether those with the given names need them. A method is needed if its type is
// and its name occurs, and an init function if it mentions a variable that is.
func (c *checked) reach(roots ...string) (needed, idle []*unit) {
	objects, words := map[types.Object]bool{}, map[string]bool{}
	isNeeded := func(u *unit) bool {
		switch fn, _ := u.Node.(*ast.FuncDecl); {
		case fn != nil && fn.Recv != nil:
			return words[fn.Name.Name] && objects[c.Uses[identifiers(fn.Recv.List[0].Type)[0]]]
		case fn != nil && fn.Name.Name == "init":
			return slices.ContainsFunc(identifiers(fn), func(id *ast.Ident) bool {
				v, ok := c.Uses[id].(*types.Var)
				return ok && v.Kind() == types.PackageVar && objects[v] && c.owns(v)
			})
		}
		return slices.ContainsFunc(u.names, func(id *ast.Ident) bool { return objects[c.Defs[id]] || slices.Contains(roots, id.Name) })
	}
	all, reached := c.units(), map[*unit]bool{}
	for grown := true; grown; {
		grown = false
		for _, u := range all {
			if reached[u] || !isNeeded(u) {
				continue
			}
			reached[u], grown = true, true
			for _, id := range identifiers(u.Node) {
				words[id.Name], objects[c.Uses[id]], objects[c.Defs[id]] = true, true, true
			}
			delete(objects, nil)
		}
	}
	for _, u := range all {
		if reached[u] {
			needed = append(needed, u)
		} else {
			idle = append(idle, u)
		}
	}
	return needed, idle
}

// owns reports whether an object is declared in the checked source.
func (c *checked) owns(obj types.Object) bool {
	return slices.ContainsFunc(c.files, func(f *file) bool { return f.pkg == obj.Pkg() })
}

// global gives the package-level object that an identifier names, or after which it names an embedded field.
func (c *checked) global(id *ast.Ident) types.Object {
	obj := c.Uses[id]
	if obj == nil {
		obj = c.Defs[id]
	}
	if field, ok := obj.(*types.Var); ok && field.Embedded() {
		if named, ok := field.Type().(interface{ Obj() *types.TypeName }); ok && c.owns(field) && c.owns(named.Obj()) {
			obj = named.Obj()
		}
	}
	if obj == nil || obj.Pkg() == nil || obj.Parent() != obj.Pkg().Scope() || id.Name == "init" {
		return nil
	}
	return obj
}
