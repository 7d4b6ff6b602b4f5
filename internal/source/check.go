package source

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A package grows by batches: each is a run of the type checker over a few declarations, wrapped in
// files that hold only those and the imports they mention. So code that kernels never reach is not
// checked and its imports are not even parsed; and the stand-in for math can use packages that
// import math.

// batch is a set of declarations of one package, closed under mention.
type batch struct {
	decls   []*decl
	has     map[*decl]bool
	imports map[*file][]*ast.ImportSpec
	foreign []foreignName
}

// foreignName is a name that a batch may need from another package.
type foreignName struct{ path, name string }

func newBatch() *batch {
	return &batch{has: map[*decl]bool{}, imports: map[*file][]*ast.ImportSpec{}}
}

// declare checks the declarations of the given package-level names, where they exist.
func (p *Program) declare(k *pkg, names []string) {
	b := newBatch()
	for _, name := range names {
		p.include(b, k.scope[name])
	}
	if len(b.decls) > 0 {
		p.check(k, b, nil, nil)
	}
}

// include adds d to a batch, with all that it needs.
func (p *Program) include(b *batch, d *decl) {
	if d == nil || d.declared || b.has[d] {
		return
	}
	b.has[d] = true
	b.decls = append(b.decls, d)
	p.includeMentions(b, d.file, d.signature())
	if spec, ok := d.node.(*ast.TypeSpec); ok {
		// The checker attaches only the methods that it sees together with their type.
		for _, method := range d.file.pkg.methods[spec.Name.Name] {
			p.include(b, method)
		}
	}
}

func (p *Program) includeMentions(b *batch, f *file, node ast.Node) {
	imports := p.importsOf(f)
	use := func(specs []*ast.ImportSpec, name string) {
		for _, spec := range specs {
			if !slices.Contains(b.imports[f], spec) {
				b.imports[f] = append(b.imports[f], spec)
			}
			b.foreign = append(b.foreign, foreignName{importPath(spec), name})
		}
	}
	mentions(node, func(name, selector string) {
		if d := f.pkg.scope[name]; d != nil {
			p.include(b, d)
			return
		}
		if selector != "" {
			use(imports[name], selector)
		}
		if token.IsExported(name) {
			use(imports["."], name)
		}
	})
}

// importsOf returns a file's imports by the names that they have in it.
func (p *Program) importsOf(f *file) map[string][]*ast.ImportSpec {
	if f.imports != nil {
		return f.imports
	}
	f.imports = map[string][]*ast.ImportSpec{}
	guesses := map[string]*ast.ImportSpec{}
	for _, spec := range f.syntax.Imports {
		if spec.Name != nil {
			f.imports[spec.Name.Name] = append(f.imports[spec.Name.Name], spec)
		} else if k := p.open(importPath(spec)); k.fsys != nil {
			f.imports[k.types.Name()] = []*ast.ImportSpec{spec}
		} else {
			guesses[k.types.Name()] = spec
			f.pkg.imports[k] = true
		}
	}
	for name, spec := range guesses { // the guessed name of an unregistered package hides no other
		if f.imports[name] == nil {
			f.imports[name] = []*ast.ImportSpec{spec}
		}
	}
	return f.imports
}

// check type-checks a batch, and with it the function extra of the file in, if not nil.
func (p *Program) check(k *pkg, b *batch, in *file, extra *ast.FuncDecl) {
	p.declareForeign(k, b.foreign)

	nodes := map[*file][]ast.Decl{}
	if extra != nil {
		nodes[in] = []ast.Decl{extra}
	}
	// An import cycle through a stand-in may have declared some of the batch by now.
	fresh := slices.DeleteFunc(b.decls, func(d *decl) bool { return d.declared })
	for _, d := range fresh {
		d.declared = true
		nodes[d.file] = append(nodes[d.file], asDecl(d.signature()))
	}
	var files []*ast.File
	for _, f := range k.files {
		if nodes[f] == nil {
			continue
		}
		imports := &ast.GenDecl{Tok: token.IMPORT}
		for _, spec := range b.imports[f] {
			imports.Specs = append(imports.Specs, spec)
		}
		files = append(files, &ast.File{
			Package: f.syntax.Package, Name: f.syntax.Name,
			FileStart: f.syntax.FileStart, FileEnd: f.syntax.FileEnd,
			Decls: append([]ast.Decl{imports}, nodes[f]...),
		})
	}
	// Each run of a checker goes over all that it has seen before. Only the search for cycles among
	// types needs that memory, so a batch without types gets a new checker.
	checker := k.checker
	if !slices.ContainsFunc(fresh, (*decl).isType) {
		checker = p.newChecker(k)
	}
	_ = checker.Files(files) // every error has been kept as a fault

	for _, d := range fresh {
		ids := d.names()
		if fn, ok := d.node.(*ast.FuncDecl); ok {
			ids = []*ast.Ident{fn.Name}
		}
		for _, id := range ids {
			p.decls[p.Info.Defs[id]] = d
		}
	}
}

func (p *Program) newChecker(k *pkg) *types.Checker {
	conf := &types.Config{
		Context:  p.context,
		Importer: importer{p},
		Sizes:    types.SizesFor("gc", "amd64"),
		Error: func(err error) {
			// Soft errors, such as an unused variable, leave the types intact.
			if e, ok := errors.AsType[types.Error](err); ok && !e.Soft {
				p.faults = append(p.faults, fault{e.Pos, e.Msg})
			}
		},
	}
	return types.NewChecker(conf, p.Fset, k.types, p.Info)
}

// declareForeign declares the names that a batch of k needs from other packages.
func (p *Program) declareForeign(k *pkg, foreign []foreignName) {
	k.waiting++
	defer func() { k.waiting-- }()
	var order []*pkg
	wanted := map[*pkg][]string{}
	for _, f := range foreign {
		other, err := p.load(f.path)
		k.imports[other] = true
		switch {
		case err != nil:
		case other.waiting == 0:
			if wanted[other] == nil {
				order = append(order, other)
			}
			wanted[other] = append(wanted[other], f.name)
		case !other.awaited[f.name]: // an import cycle, which must not be followed for ever
			other.awaited[f.name] = true
			p.declare(other, []string{f.name})
		}
	}
	for _, other := range order {
		p.declare(other, wanted[other])
	}
}

func asDecl(node ast.Node) ast.Decl {
	switch node := node.(type) {
	case *ast.TypeSpec:
		return &ast.GenDecl{Tok: token.TYPE, Specs: []ast.Spec{node}}
	case *ast.ValueSpec:
		return &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{node}}
	}
	return node.(ast.Decl)
}

// importer presents an unregistered package as an empty one, so that each use of it is an error.
type importer struct{ p *Program }

func (i importer) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	return i.p.open(path).types, nil
}

// checkFully checks all of d, with every function body in it.
func (p *Program) checkFully(d *decl) {
	b := newBatch()
	fn, ok := d.node.(*ast.FuncDecl)
	if !ok || fn.Body == nil {
		if p.include(b, d); len(b.decls) > 0 {
			p.check(d.file.pkg, b, nil, nil)
		}
		return
	}
	if d.body != nil {
		return
	}
	// The function may have been declared already, so its body is checked under the blank name.
	// That gives it parameters and type parameters of its own.
	blank := &ast.FuncDecl{Recv: fn.Recv, Name: &ast.Ident{NamePos: fn.Name.Pos(), Name: "_"}, Type: fn.Type, Body: fn.Body}
	if !d.isInit() {
		// Declaring it later would overwrite what Info says about those.
		if p.include(b, d.owner()); len(b.decls) > 0 {
			p.check(d.file.pkg, b, nil, nil)
		}
		b = newBatch()
	}
	p.includeMentions(b, d.file, blank)
	p.check(d.file.pkg, b, d.file, blank)

	sig := p.Info.Defs[blank.Name].(*types.Func).Signature()
	fields := slices.Clone(fn.Type.Params.List)
	params := slices.Collect(sig.Params().Variables())
	d.tparams = slices.Collect(sig.TypeParams().TypeParams())
	if sig.Recv() != nil {
		fields = slices.Insert(fields, 0, fn.Recv.List[0])
		params = slices.Insert(params, 0, sig.Recv())
		d.tparams = slices.Collect(sig.RecvTypeParams().TypeParams())
	}
	list := &ast.FieldList{Opening: fn.Type.Params.Opening, List: fields, Closing: fn.Type.Params.Closing}
	d.body = &ast.FuncLit{Type: &ast.FuncType{Func: fn.Pos(), Params: list, Results: fn.Type.Results}, Body: fn.Body}
	p.setSignature(d.body, types.NewTuple(params...), sig.Results(), sig.Variadic())
}

// owner returns the declaration that brings d with it: a method's type, or else d itself.
func (d *decl) owner() *decl {
	if recv := d.receiver(); recv != "" {
		return d.file.pkg.scope[d.file.pkg.unalias(recv)]
	}
	return d
}

// setSignature records the type of a literal that the checker has not seen.
func (p *Program) setSignature(lit *ast.FuncLit, params, results *types.Tuple, variadic bool) {
	if variadic {
		_, variadic = params.At(params.Len() - 1).Type().(*types.Slice)
	}
	p.Info.Types[lit] = types.TypeAndValue{Type: types.NewSignatureType(nil, nil, nil, params, results, variadic)}
}
