package source

import (
	"go/ast"
	"go/token"
	"go/types"
)

// decl is the smallest piece of a package that can be checked alone: a function, a method, a type,
// one line of variables, or a group of constants (which iota ties together).
type decl struct {
	file *file
	node ast.Node // *ast.FuncDecl, *ast.TypeSpec, *ast.ValueSpec or *ast.GenDecl
	doc  *ast.CommentGroup

	declared bool               // it has been checked, but for a function's body
	body     *ast.FuncLit       // a function's, once checked
	tparams  []*types.TypeParam // those that the checked body mentions
	funcs    map[ast.Node]*Func // by literal or initialiser

	literalNames map[*ast.FuncLit]string
}

// declarations splits a file into its pieces.
func (f *file) declarations() []*decl {
	var decls []*decl
	add := func(node ast.Node, docs ...*ast.CommentGroup) {
		d := &decl{file: f, node: node}
		for _, doc := range docs {
			if doc != nil {
				d.doc = doc
			}
		}
		decls = append(decls, d)
	}
	for _, node := range f.syntax.Decls {
		switch node := node.(type) {
		case *ast.FuncDecl:
			add(node, node.Doc)
		case *ast.GenDecl:
			if node.Tok == token.CONST {
				add(node)
				continue
			}
			for _, spec := range node.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					add(spec)
				case *ast.ValueSpec:
					add(spec, node.Doc, spec.Doc)
				}
			}
		}
	}
	return decls
}

// names returns the names that d puts in the package's scope.
func (d *decl) names() []*ast.Ident {
	var names []*ast.Ident
	add := func(ids ...*ast.Ident) {
		for _, id := range ids {
			if id.Name != "_" {
				names = append(names, id)
			}
		}
	}
	switch node := d.node.(type) {
	case *ast.FuncDecl:
		if node.Recv == nil && !d.isInit() {
			add(node.Name)
		}
	case *ast.TypeSpec:
		add(node.Name)
	case *ast.ValueSpec:
		add(node.Names...)
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			add(spec.(*ast.ValueSpec).Names...)
		}
	}
	return names
}

func (d *decl) isInit() bool {
	fn, ok := d.node.(*ast.FuncDecl)
	return ok && fn.Recv == nil && fn.Name.Name == "init"
}

func (d *decl) isType() bool {
	_, ok := d.node.(*ast.TypeSpec)
	return ok
}

// receiver returns the name of the type that d is a method of, as written, or "".
func (d *decl) receiver() string {
	if fn, ok := d.node.(*ast.FuncDecl); ok && fn.Recv.NumFields() > 0 {
		return baseName(fn.Recv.List[0].Type)
	}
	return ""
}

// name returns what messages call a function or variable.
func (d *decl) name() string {
	switch node := d.node.(type) {
	case *ast.FuncDecl:
		if recv := d.receiver(); recv != "" {
			return recv + "." + node.Name.Name
		}
		return node.Name.Name
	case *ast.ValueSpec:
		return node.Names[0].Name
	}
	return "_"
}

// signature returns d without the body of a function.
func (d *decl) signature() ast.Node {
	if fn, ok := d.node.(*ast.FuncDecl); ok {
		return &ast.FuncDecl{Recv: fn.Recv, Name: fn.Name, Type: fn.Type}
	}
	return d.node
}

// baseName returns the T of T, *T or T[P], or "".
func baseName(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e.Name
	case *ast.StarExpr:
		return baseName(e.X)
	case *ast.IndexExpr:
		return baseName(e.X)
	case *ast.IndexListExpr:
		return baseName(e.X)
	}
	return ""
}

// index lists the declarations of a parsed package.
func (k *pkg) index() {
	k.scope, k.methods = map[string]*decl{}, map[string][]*decl{}
	for _, f := range k.files {
		k.decls = append(k.decls, f.declarations()...)
	}
	for _, d := range k.decls {
		for _, id := range d.names() {
			k.scope[id.Name] = d
		}
	}
	for _, d := range k.decls {
		if recv := k.unalias(d.receiver()); recv != "" {
			k.methods[recv] = append(k.methods[recv], d)
		}
	}
}

// unalias follows a receiver's type name through aliases.
func (k *pkg) unalias(name string) string {
	for range len(k.scope) { // bounded, in case the aliases form a cycle
		d := k.scope[name]
		if d == nil {
			break
		}
		spec, ok := d.node.(*ast.TypeSpec)
		if !ok || !spec.Assign.IsValid() {
			break
		}
		name = baseName(spec.Type)
	}
	return name
}

// localType is a type that is defined inside a function.
type localType struct {
	in   *decl
	spec *ast.TypeSpec
}

// localTypes returns the types of the given name that k's functions define.
func (k *pkg) localTypes(name string) []localType {
	if k.locals == nil {
		k.locals = map[string][]localType{}
		for _, d := range k.decls {
			for n := range ast.Preorder(d.node) {
				if spec, ok := n.(*ast.TypeSpec); ok && n != d.node && !spec.Assign.IsValid() {
					k.locals[spec.Name.Name] = append(k.locals[spec.Name.Name], localType{d, spec})
				}
			}
		}
	}
	return k.locals[name]
}

// mentions calls visit for each name in node that could denote a package-level object, with the
// selector that follows it, if any. It knows nothing of scopes, so it may report too many.
func mentions(node ast.Node, visit func(name, selector string)) {
	ast.Inspect(node, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			visit(n.Name, "")
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok {
				visit(x.Name, n.Sel.Name)
			} else {
				mentions(n.X, visit)
			}
			return false
		case *ast.Field:
			mentions(n.Type, visit)
			return false
		case *ast.FuncDecl:
			if n.Recv != nil {
				mentions(n.Recv, visit)
			}
			mentions(n.Type, visit)
			if n.Body != nil {
				mentions(n.Body, visit)
			}
			return false
		}
		return true
	})
}

func contains(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }
