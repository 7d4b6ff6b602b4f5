package source

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"go/version"
	"slices"
	"strings"
)

// Func is a function whose body has been type-checked.
type Func struct {
	Name string // for messages: "blur", "Vec.Add", "run.func1"
	Pkg  *types.Package

	// Lit is the function's syntax, and Info.TypeOf(Lit) its signature, whose parameters and results
	// are the objects that the body uses. A method's receiver is its first parameter.
	Lit *ast.FuncLit

	// TypeParams are those that the body's types mention: the receiver's or the function's, and for a
	// literal those of its declaration. They correspond by position to the type parameters of the
	// declared *types.Func, but are other objects.
	TypeParams []*types.TypeParam

	Object    *types.Func // of a declared function or method, but for init
	InitOrder int         // positive for an init function, and higher for one that runs later

	FastMath, Unchecked bool // the directives of the declaration
	SharedLoopVars      bool // the file or its module selects a version of Go before 1.22

	decl *decl
}

// Dir is the directory of f's package as the runtime spells it, or else the package's import path.
func (f *Func) Dir() string { return cmp.Or(f.decl.file.pkg.dir, f.Pkg.Path()) }

// LiteralName names a function literal in f.
func (f *Func) LiteralName(lit *ast.FuncLit) string { return literalName(f.decl, lit) }

// Func returns a declared function or method, or the generic one that obj is an instance of.
func (p *Program) Func(obj *types.Func) (*Func, error) {
	d := p.decls[obj.Origin()]
	if d == nil {
		return nil, p.errorf(obj.Pos(), "the source of %s is not available", obj.FullName())
	}
	return p.declaredFunc(d)
}

func (p *Program) declaredFunc(d *decl) (*Func, error) {
	if d.body == nil {
		if err := p.excess(d.name(), d.node); err != nil {
			return nil, err
		}
	}
	if p.checkFully(d); d.body == nil {
		return nil, p.errorf(d.node.Pos(), "%s has no body in Go: kernels cannot call assembly or linked-in functions", d.name())
	}
	f, err := p.newFunc(d, d.body, d.name(), d.body)
	if err != nil {
		return nil, err
	}
	if d.isInit() {
		f.InitOrder = 1 + slices.Index(d.file.pkg.decls, d)
	} else {
		f.Object, _ = p.Info.Defs[d.node.(*ast.FuncDecl).Name].(*types.Func)
	}
	return f, nil
}

// literalFunc returns a literal of the checked declaration d.
func (p *Program) literalFunc(d *decl, lit *ast.FuncLit) (*Func, error) {
	name := literalName(d, lit)
	if d.funcs[lit] == nil {
		if err := p.excess(name, lit); err != nil {
			return nil, err
		}
	}
	return p.newFunc(d, lit, name, lit)
}

// newFunc returns the one Func for the part key of d.
func (p *Program) newFunc(d *decl, key ast.Node, name string, lit *ast.FuncLit) (*Func, error) {
	if f := d.funcs[key]; f != nil {
		return f, nil
	}
	goVersion := cmp.Or(d.file.syntax.GoVersion, d.file.pkg.origin.GoVersion)
	f := &Func{
		Name: name, Pkg: d.file.pkg.types, Lit: lit, TypeParams: d.tparams, decl: d,
		SharedLoopVars: goVersion != "" && version.Compare(goVersion, "go1.22") < 0,
	}
	if err := p.readDirectives(f, d.doc); err != nil {
		return nil, err
	}
	if d.funcs == nil {
		d.funcs = map[ast.Node]*Func{}
	}
	d.funcs[key] = f
	return f, nil
}

func (p *Program) readDirectives(f *Func, doc *ast.CommentGroup) error {
	if doc == nil {
		return nil
	}
	for _, c := range doc.List {
		text := strings.TrimSpace(c.Text)
		if !strings.HasPrefix(text, "//gander:") {
			continue
		}
		switch directive := strings.Fields(text)[0]; directive {
		case "//gander:fastmath":
			f.FastMath = true
		case "//gander:unchecked":
			f.Unchecked = true
		case "//gander:novet": // which only "gander vet" heeds
		default:
			return p.errorf(c.Pos(), "unknown directive %s; there are //gander:fastmath and //gander:unchecked", directive)
		}
	}
	return nil
}

// literalName numbers a literal as Go does in stack traces: "run.func2", and in that, "run.func2.1".
func literalName(d *decl, lit *ast.FuncLit) string {
	if d.literalNames == nil {
		d.literalNames = map[*ast.FuncLit]string{}
		d.nameLiterals(d.node, d.name()+".func")
	}
	return cmp.Or(d.literalNames[lit], d.name())
}

func (d *decl) nameLiterals(outer ast.Node, prefix string) {
	for i, lit := range literalsIn(outer) {
		d.literalNames[lit] = fmt.Sprint(prefix, i+1)
		d.nameLiterals(lit, d.literalNames[lit]+".")
	}
}

// literalsIn returns the outermost function literals below a node.
func literalsIn(node ast.Node) []*ast.FuncLit {
	var lits []*ast.FuncLit
	ast.Inspect(node, func(n ast.Node) bool {
		lit, ok := n.(*ast.FuncLit)
		if ok && n != node {
			lits = append(lits, lit)
			return false
		}
		return true
	})
	return lits
}
