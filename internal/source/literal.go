package source

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
)

// closure is an expression that the Go compiler may turn into a function with a made-up name: a
// literal or, in generic code, an instance or a method that needs the code's type arguments.
type closure struct {
	in    *decl
	expr  ast.Expr
	depth int // how many literals surround it
}

// findLiteral finds a function with a made-up name. Inlining changes such a name and dead code its
// number, so the search goes by file, line and type, and uses numbers only to break a tie.
func (p *Program) findLiteral(s symbol, t reflect.Type) (Ref, error) {
	homes, err := p.homesOf(s)
	if err != nil {
		return Ref{}, err
	}
	var here []closure
	for _, k := range homes {
		for _, d := range k.decls {
			if p.mayHold(d, s) {
				p.checkFully(d)
				here = append(here, p.closuresAt(d, s)...)
			}
		}
	}
	fits := slices.DeleteFunc(slices.Clone(here), func(c closure) bool {
		sig := p.Info.TypeOf(c.expr)
		return sig != nil && !newMatcher().structure(t, sig)
	})
	if len(fits) == 0 {
		return Ref{}, notFound(s, homes[0])
	}
	c := fits[0]
	if slices.ContainsFunc(fits, func(other closure) bool { return !p.sameInstance(c, other) }) {
		var ok bool
		if c, ok = byNumber(s, here); !ok || !slices.Contains(fits, c) {
			return Ref{}, p.errorf(fits[0].expr.Pos(), "cannot tell apart the %d functions of type %v on this line; put each on a line of its own", len(fits), t)
		}
	}
	return p.resolve(c, t)
}

func notFound(s symbol, k *pkg) *Error {
	err := &Error{Pos: token.Position{Filename: path.Base(s.file), Line: s.line}, Reason: k.lacks(s.name)}
	if k.dir != "" && k.dir != path.Dir(s.file) {
		err.Reason = fmt.Sprintf("the function literal is in %s, whose package is not registered; %s", path.Dir(s.file), howToRegister)
	}
	return err
}

// homesOf returns the packages whose source may hold a literal. Inlining carries literals into other
// packages, so the directory counts for more than the name.
func (p *Program) homesOf(s symbol) ([]*pkg, error) {
	registered := p.registered()
	var paths []string
	for _, pkgPath := range slices.Sorted(maps.Keys(registered)) {
		if unwrap(registered[pkgPath]).Dir == path.Dir(s.file) {
			paths = append(paths, pkgPath)
		}
	}
	if !slices.Contains(paths, s.pkg) {
		paths = append(paths, s.pkg)
	}
	var homes []*pkg
	var failure error
	for _, pkgPath := range paths {
		k, err := p.load(pkgPath)
		if k.standIn() { // its lines are not those of the code in the binary
			return nil, &Error{Reason: fmt.Sprintf("a closure that package %s made on the host cannot run on a device; make it inside the kernel", pkgPath)}
		}
		if err == nil {
			homes = append(homes, k)
		} else if failure == nil {
			failure = err
		}
	}
	// A package shares its directory with its external tests, which need not both be registered.
	holds := func(k *pkg) bool {
		return slices.ContainsFunc(k.decls, func(d *decl) bool { return p.mayHold(d, s) })
	}
	if failure != nil && !slices.ContainsFunc(homes, holds) {
		return nil, failure
	}
	return homes, nil
}

// mayHold reports, from syntax alone, whether the closure s could come from d.
func (p *Program) mayHold(d *decl, s symbol) bool {
	k := d.file.pkg
	_, isFunc := d.node.(*ast.FuncDecl)
	if _, isVar := d.node.(*ast.ValueSpec); !isFunc && !isVar {
		return false
	}
	// A line directive gives code any file and line, so no span describes the declaration.
	if p.redirected(d.node.Pos()) || p.redirected(d.node.End()) {
		for n := range ast.Preorder(d.node) {
			if e, ok := n.(ast.Expr); ok && p.startsAt(e, s) {
				return true
			}
		}
		return false
	}
	foreign := k.dir != "" && k.dir != path.Dir(s.file)
	if foreign && (k.path != s.pkg || s.numbers(d.symbolName(s)) == nil) {
		return false
	}
	return p.startsAt(d.node, s)
}

func (p *Program) redirected(pos token.Pos) bool {
	return p.Fset.PositionFor(pos, true) != p.Fset.PositionFor(pos, false)
}

// symbolName returns the name after which the compiler calls d's literals, as far as s bears it out.
func (d *decl) symbolName(s symbol) string {
	fn, ok := d.node.(*ast.FuncDecl)
	switch words := s.words(); {
	case !ok:
		return "init"
	case d.isInit() && len(words) > 2:
		return "init." + words[1]
	case fn.Recv != nil:
		return d.file.pkg.unalias(d.receiver()) + "." + fn.Name.Name
	}
	return fn.Name.Name
}

// closuresAt lists, in source order, the closures of the checked declaration d that start where s does.
func (p *Program) closuresAt(d *decl, s symbol) []closure {
	var found []closure
	ast.PreorderStack(d.node, nil, func(n ast.Node, stack []ast.Node) bool {
		e, ok := n.(ast.Expr)
		if !ok || !p.isClosure(d, e, stack) || !p.startsAt(e, s) {
			return true
		}
		c := closure{in: d, expr: e}
		for _, outer := range stack {
			if _, ok := outer.(*ast.FuncLit); ok {
				c.depth++
			}
		}
		found = append(found, c)
		return true
	})
	return found
}

// isClosure reports whether e, below the nodes of stack, may be compiled to a closure.
func (p *Program) isClosure(d *decl, e ast.Expr, stack []ast.Node) bool {
	if _, ok := e.(*ast.FuncLit); ok {
		return true
	}
	if _, paren := e.(*ast.ParenExpr); paren || len(d.tparams) == 0 {
		return false
	}
	for _, outer := range slices.Backward(stack) {
		if _, paren := outer.(*ast.ParenExpr); paren {
			continue
		}
		if call, ok := outer.(*ast.CallExpr); ok && ast.Unparen(call.Fun) == e {
			return false
		}
		if whole, ok := outer.(ast.Expr); ok && funcName(whole) == funcName(e) {
			return false // e is the f of f[T] or pkg.f
		}
		break
	}
	id := funcName(e)
	switch obj := p.Info.Uses[id].(type) {
	case *types.Func:
		return obj.Signature().Recv() != nil || p.Info.Instances[id].TypeArgs.Len() > 0
	case nil:
		// What an unregistered package declares is unknown, and could be a generic function.
		return id != nil && id != e && p.Info.Defs[id] == nil
	}
	return false
}

// funcName returns the f of f, x.f, f[T] or x.f[T], or nil.
func funcName(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return funcName(e.X)
	case *ast.IndexListExpr:
		return funcName(e.X)
	}
	return nil
}

// sameInstance reports whether two closures are one, or name the same instance of a function.
func (p *Program) sameInstance(a, b closure) bool {
	x, y := funcName(a.expr), funcName(b.expr)
	xs, ys := p.Info.Instances[x].TypeArgs, p.Info.Instances[y].TypeArgs
	return a == b || xs.Len() > 0 && p.Info.Uses[x] == p.Info.Uses[y] &&
		slices.EqualFunc(slices.Collect(xs.Types()), slices.Collect(ys.Types()), types.Identical)
}

// byNumber picks s among the literals that start on its line. The compiler numbers literals in source
// order but skips dead ones, so only their order can be trusted, and only if all are in the binary.
func byNumber(s symbol, here []closure) (closure, bool) {
	d := here[0].in
	outer := d.symbolName(s)
	numbers := s.numbers(outer)
	if numbers == nil || s.start == 0 || s.pkg != d.file.pkg.path || here[len(here)-1].in != d {
		return closure{}, false
	}
	if spec, ok := d.node.(*ast.ValueSpec); ok && len(spec.Values) > 1 {
		return closure{}, false // these are numbered in the order of initialisation
	}
	peers := slices.DeleteFunc(slices.Clone(here), func(c closure) bool { return c.depth != len(numbers)-1 })
	linked, before := 0, 0
	for other := range symbolsOf(s.pkg) {
		if n := other.numbers(outer); len(n) == len(numbers) && other.file == s.file && other.start == s.start {
			linked++
			if slices.Compare(n, numbers) < 0 {
				before++
			}
		}
	}
	if linked != len(peers) || before >= linked {
		return closure{}, false
	}
	return peers[before], true
}

// untyped returns the reason why the checker gave c no type, or nil if it did.
func (p *Program) untyped(c closure) *Error {
	if p.Info.TypeOf(c.expr) != nil {
		return nil
	}
	if err := p.Fault(c.expr.Pos(), c.expr.End()); err != nil {
		return err
	}
	if err := p.Fault(c.in.node.Pos(), c.in.node.End()); err != nil {
		return err
	}
	return p.errorf(c.expr.Pos(), "cannot work out the type of this function here; declare it at package level")
}

// standalone returns a literal of the checked declaration d, if it needs nothing of the host's.
func (p *Program) standalone(d *decl, lit *ast.FuncLit) (*Func, error) {
	f, err := p.literalFunc(d, lit)
	if err != nil {
		return nil, err
	}
	return f, p.refuseCaptures(f)
}

// resolve returns the function that the closure c, of type t, stands for.
func (p *Program) resolve(c closure, t reflect.Type) (Ref, error) {
	if err := p.untyped(c); err != nil {
		return Ref{}, err
	}
	if lit, ok := c.expr.(*ast.FuncLit); ok {
		f, err := p.standalone(c.in, lit)
		if err != nil {
			return Ref{}, err
		}
		return p.bind(f, t, nil)
	}
	id := funcName(c.expr)
	obj := p.Info.Uses[id].(*types.Func)
	if sel, ok := c.expr.(*ast.SelectorExpr); ok && p.Info.Selections[sel] != nil {
		if p.Info.Selections[sel].Kind() == types.MethodVal {
			return Ref{}, p.errorf(sel.Pos(), "%s", methodValue(types.ExprString(sel)))
		}
		return p.findMethod(obj.Pkg().Path(), obj.Name(), t)
	}
	m := newMatcher()
	m.structure(t, p.Info.TypeOf(c.expr))
	outer, err := p.typeArgs(m, c.in.tparams)
	if err != nil {
		return Ref{}, err
	}
	var known []types.Type
	for arg := range p.Info.Instances[id].TypeArgs.Types() {
		known = append(known, p.substitute(arg, c.in.tparams, outer))
	}
	return p.instance(obj, t, known)
}

// refuseCaptures refuses a literal that uses variables of the function around it.
func (p *Program) refuseCaptures(f *Func) error {
	var names []string
	var first token.Pos
	ast.Inspect(f.Lit.Body, func(n ast.Node) bool {
		if e, ok := n.(ast.Expr); ok && (p.Info.Types[e].Value != nil || p.Info.Types[e].IsType()) {
			return false // the len of an array is a constant, and reads nothing
		}
		id, _ := n.(*ast.Ident)
		v, ok := p.Info.Uses[id].(*types.Var)
		if !ok || v.IsField() || v.Kind() == types.PackageVar || contains(f.Lit, v.Pos()) || slices.Contains(names, v.Name()) {
			return true
		}
		if names = append(names, v.Name()); len(names) == 1 {
			first = id.Pos()
		}
		return true
	})
	var hint string
	if f.Lit.Type.Results != nil { // so it is not a kernel
		hint = " (to a Map, as an array.Scalar)"
	}
	switch len(names) {
	case 0:
		return nil
	case 1:
		return p.errorf(first, "%s captures the host variable %s; pass it as an argument%s", f.Name, names[0], hint)
	}
	return p.errorf(first, "%s captures the host variables %s; pass them as arguments%s", f.Name, strings.Join(names, ", "), hint)
}
