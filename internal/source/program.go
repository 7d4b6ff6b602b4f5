package source

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"reflect"
	"slices"

	"github.com/gander-gpu/gander/internal/registry"
)

// Program is a lazily loaded set of registered packages. It is not safe for concurrent use.
type Program struct {
	Fset *token.FileSet // file names are base names; //line directives are honoured
	Info *types.Info    // for all packages: Types, Defs, Uses, Implicits, Selections, Instances

	registered func() map[string]fs.FS
	build      *build
	context    *types.Context
	packages   map[string]*pkg // by import path, unregistered ones included
	files      map[*token.File]*file
	decls      map[types.Object]*decl // of package-level objects and methods
	faults     []fault
	types      map[reflect.Type]types.Type
	foreign    map[string]types.Type // described types that have no source, by their IDs
}

// New returns a program of the packages that the function lists, now or later.
func New(packages func() map[string]fs.FS) *Program {
	return &Program{
		Fset: token.NewFileSet(),
		Info: &types.Info{
			Types:      map[ast.Expr]types.TypeAndValue{},
			Defs:       map[*ast.Ident]types.Object{},
			Uses:       map[*ast.Ident]types.Object{},
			Implicits:  map[ast.Node]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{},
			Instances:  map[*ast.Ident]types.Instance{},
		},
		registered: packages,
		build:      thisBuild(),
		context:    types.NewContext(),
		packages:   map[string]*pkg{},
		files:      map[*token.File]*file{},
		decls:      map[types.Object]*decl{},
		types:      map[reflect.Type]types.Type{},
		foreign:    map[string]types.Type{},
	}
}

// Import returns a registered package with all its declarations checked, but no function's body.
// [Program.Lookup] is cheaper where a few names will do.
func (p *Program) Import(path string) (*types.Package, error) {
	p.refresh()
	k, err := p.load(path)
	if err != nil {
		return nil, err
	}
	p.declare(k, slices.Sorted(maps.Keys(k.scope)))
	return k.types, nil
}

// Lookup returns a package-level object of a registered package.
func (p *Program) Lookup(path, name string) (types.Object, error) {
	p.refresh()
	k, err := p.load(path)
	if err != nil {
		return nil, err
	}
	obj := p.object(k, name)
	if obj == nil {
		return nil, &Error{Reason: k.lacks(name)}
	}
	return obj, nil
}

// object returns the package-level object of a loaded package, or nil.
func (p *Program) object(k *pkg, name string) types.Object {
	p.declare(k, []string{name})
	return k.types.Scope().Lookup(name)
}

// open returns the package with the given path, registered or not, without parsing it.
func (p *Program) open(path string) *pkg {
	if k := p.packages[path]; k != nil {
		return k
	}
	k := &pkg{path: path, standard: p.build.isStandard(path), imports: map[*pkg]bool{}, awaited: map[string]bool{}}
	k.origin = unwrap(p.registered()[path])
	k.fsys, k.dir = k.origin.FS, k.origin.Dir
	name := guessName(path)
	if k.fsys != nil {
		name = p.packageName(k, name)
	}
	k.types = types.NewPackage(path, name)
	k.types.MarkComplete() // so that it can be imported while it grows
	p.packages[path] = k
	return k
}

func unwrap(fsys fs.FS) registry.Files {
	if f, ok := fsys.(registry.Files); ok {
		return f
	}
	return registry.Files{FS: fsys}
}

// load returns the package with the given path, parsed, or the reason why kernels cannot use it.
func (p *Program) load(path string) (*pkg, *Error) {
	k := p.open(path)
	if !k.loaded {
		k.loaded = true
		if k.err = p.parse(k); k.err == nil {
			k.index()
			k.checker = p.newChecker(k)
		}
	}
	return k, k.err
}

// refresh forgets the packages that were registered after they were missed, and all that was checked
// without them. What has been handed out stays usable.
func (p *Program) refresh() {
	registered := p.registered()
	for path, k := range p.packages {
		if k.fsys == nil && registered[path] != nil {
			p.forget(k)
		}
	}
}

func (p *Program) forget(stale *pkg) {
	delete(p.packages, stale.path)
	clear(p.types)
	for _, k := range p.packages {
		if k.imports[stale] {
			p.forget(k)
		}
	}
}

// Error says why a function, or a part of one, cannot be compiled.
type Error struct {
	Pos    token.Position // the zero value if no place is to blame
	Dir    string         // of the package that holds Pos, if known
	Reason string
}

func (e *Error) Error() string {
	if !e.Pos.IsValid() {
		return e.Reason
	}
	return e.Pos.String() + ": " + e.Reason
}

func (p *Program) errorf(pos token.Pos, format string, args ...any) *Error {
	e := &Error{Pos: p.Fset.Position(pos), Reason: fmt.Sprintf(format, args...)}
	if f := p.files[p.Fset.File(pos)]; f != nil {
		e.Dir = f.pkg.dir
	}
	return e
}
