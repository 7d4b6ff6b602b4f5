package source

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"reflect"
	"strings"
)

// Ref is the source of a function value: either Func with TypeArgs, or a method expression.
type Ref struct {
	Func *Func
	// TypeArgs parallels Func.TypeParams. An entry is nil if the value's type does not determine it;
	// the body then does not use that parameter.
	TypeArgs []types.Type

	// Recv and Method stand for the expression Recv.Method. The method may be promoted, and may take
	// by value what Recv points to.
	Recv   types.Type
	Method *types.Func
}

// Find leads from a function value to its source.
func (p *Program) Find(fn reflect.Value) (Ref, error) {
	if fn.Kind() != reflect.Func {
		return Ref{}, &Error{Reason: fmt.Sprintf("a function is needed, not a value of kind %v", fn.Kind())}
	}
	if fn.IsNil() {
		return Ref{}, &Error{Reason: "the function is nil"}
	}
	p.refresh()
	s, t := symbolAt(fn.Pointer()), fn.Type()
	words := s.words()
	last := words[len(words)-1]
	switch {
	case s.pkg == "reflect":
		return Ref{}, &Error{Reason: "a function made by package reflect has no source; use a declared function or a literal"}
	case strings.HasSuffix(last, "-fm"):
		return Ref{}, &Error{Reason: methodValue(strings.TrimSuffix(strings.Join(words, "."), "-fm"))}
	case strings.Contains(last, "-range"):
		return Ref{}, &Error{Reason: "the body of a range loop on the host cannot run on a device; use a declared function or a literal"}
	case len(words) == 1:
		return p.findDeclared(s, last, t)
	case len(words) == 2 && takesReceiver(t, words[0]) && !p.declaresFunc(s.pkg, words[0]): // even if it is named func1
		p.learnReceiver(indirect(t.In(0)), last)
		return p.findMethod(s.pkg, last, t)
	case s.isLiteral():
		return p.findLiteral(s, t)
	}
	return p.findMethod(s.pkg, last, t) // of a local or unnamed type
}

// learnReceiver tells a type from its local namesakes by a method that it declares, as they cannot.
func (p *Program) learnReceiver(t reflect.Type, method string) {
	k, _ := p.load(t.PkgPath()) // a package that fails to load declares nothing
	if k.scope[t.Name()] == nil {
		return
	}
	for _, named := range p.typesNamed(k, t.Name(), true, false) {
		obj, index, _ := types.LookupFieldOrMethod(named, true, k.types, method)
		if m := newMatcher(); obj != nil && len(index) == 1 && m.match(t, named) {
			p.learn(m)
		}
	}
}

func methodValue(name string) string {
	return fmt.Sprintf("the method value %s holds its receiver in host memory; "+
		"use a method expression, and pass the receiver as an argument", name)
}

// takesReceiver reports whether a function's first parameter is the named type, or points to it.
func takesReceiver(fn reflect.Type, name string) bool {
	if fn.NumIn() == 0 {
		return false
	}
	base, _, _ := strings.Cut(indirect(fn.In(0)).Name(), "[")
	return base == name
}

func (p *Program) declaresFunc(pkgPath, name string) bool {
	k, _ := p.load(pkgPath) // a package that fails to load declares nothing
	d := k.scope[name]
	return d != nil && !d.isType()
}

func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// findDeclared finds a package-level function.
func (p *Program) findDeclared(s symbol, name string, t reflect.Type) (Ref, error) {
	k, err := p.load(s.pkg)
	if err != nil {
		return Ref{}, err
	}
	if k.standIn() && !token.IsExported(name) { // math.Floor may be known by the code behind it
		name = strings.TrimPrefix(name, "arch")
		name = strings.ToUpper(name[:1]) + name[1:]
	}
	obj, ok := p.object(k, name).(*types.Func)
	if !ok {
		return Ref{}, &Error{Reason: k.lacks(name)}
	}
	d := p.decls[obj]
	if !k.standIn() && !s.generic() && d.node.(*ast.FuncDecl).Body != nil && !p.startsAt(d.node, s) {
		return Ref{}, p.errorf(obj.Pos(), "%s was compiled from %s:%d, not from this source; %s", name, path.Base(s.file), s.line, incomplete(k.path))
	}
	return p.instance(obj, t, nil)
}

// instance returns the instance of obj that has type t. Type arguments that t leaves open come from
// known, where it has them.
func (p *Program) instance(obj *types.Func, t reflect.Type, known []types.Type) (Ref, error) {
	f, err := p.Func(obj)
	if err != nil {
		return Ref{}, err
	}
	return p.bind(f, t, known)
}

// bind finds the type arguments that give f the type t.
func (p *Program) bind(f *Func, t reflect.Type, known []types.Type) (Ref, error) {
	m := newMatcher()
	if !m.structure(t, p.Info.TypeOf(f.Lit)) {
		return Ref{}, p.errorf(f.Lit.Pos(), "the registered source of %s does not match its type in the binary, %v", f.Name, t)
	}
	p.learn(m)
	args, err := p.typeArgs(m, f.TypeParams)
	if err != nil {
		return Ref{}, err
	}
	for i := range known {
		if args[i] == nil {
			args[i] = known[i]
		}
	}
	return p.withArgs(f, args)
}

// withArgs returns an instance of f, unless its body needs one of the type arguments that are nil.
func (p *Program) withArgs(f *Func, args []types.Type) (Ref, error) {
	for i, param := range f.TypeParams {
		if args[i] == nil && p.usesTypeParam(f.Lit, param) {
			return Ref{}, p.errorf(f.Lit.Pos(), "%s uses the type parameter %s, which its signature does not reveal; "+
				"give it a parameter whose type mentions %[2]s", f.Name, param)
		}
	}
	return Ref{Func: f, TypeArgs: args}, nil
}

// usesTypeParam reports whether a literal names a type that is built on param.
func (p *Program) usesTypeParam(lit *ast.FuncLit, param *types.TypeParam) bool {
	for n := range ast.Preorder(lit.Body) {
		id, _ := n.(*ast.Ident)
		if name, ok := p.Info.Uses[id].(*types.TypeName); ok && hasPart(name.Type(), func(t types.Type) bool { return t == param }) {
			return true
		}
	}
	return false
}

// findMethod finds the method expression of type t for the method with the given name.
func (p *Program) findMethod(pkgPath, name string, t reflect.Type) (Ref, error) {
	if t.NumIn() == 0 {
		return Ref{}, &Error{Reason: fmt.Sprintf("cannot find the source of the function %s of package %s", name, pkgPath)}
	}
	if home := indirect(t.In(0)).PkgPath(); home != "" {
		if _, err := p.load(home); err != nil {
			return Ref{}, err
		}
	}
	recv, err := p.TypeOf(t.In(0))
	if err != nil {
		return Ref{}, err
	}
	return p.methodOf(recv, t.In(0), name)
}

// methodOf finds the method expression recv.name. Messages call recv as spelled does.
func (p *Program) methodOf(recv types.Type, spelled fmt.Stringer, name string) (Ref, error) {
	var found []*types.Func // unexported methods of different packages may share a name
	for sel := range types.NewMethodSet(recv).Methods() {
		if sel.Obj().Name() == name {
			found = append(found, sel.Obj().(*types.Func))
		}
	}
	switch {
	case len(found) > 1:
		return Ref{}, &Error{Reason: fmt.Sprintf("%v has several methods named %s; call the one you mean from a function literal", spelled, name)}
	case len(found) == 1:
		return Ref{Recv: recv, Method: found[0]}, nil
	}
	if named, ok := recv.(*types.Named); ok {
		if err := p.Explain(named.Obj()); err != nil {
			return Ref{}, err
		}
	}
	return Ref{}, &Error{Reason: fmt.Sprintf("method %s of %v is not in the source of any registered package", name, spelled)}
}

// startsAt reports whether the function s could have been compiled from node.
func (p *Program) startsAt(node ast.Node, s symbol) bool {
	from, to := p.Fset.Position(node.Pos()), p.Fset.Position(node.End())
	if file := path.Base(s.file); file != path.Base(from.Filename) && file != path.Base(to.Filename) {
		return false
	}
	if _, exact := node.(*ast.FuncLit); exact && s.start != 0 {
		return s.start == from.Line
	}
	return s.start == from.Line || from.Line <= s.line && s.line <= to.Line
}
