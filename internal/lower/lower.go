package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/registry"
	"github.com/gander-gpu/gander/internal/source"
)

const (
	modulePath    = "github.com/gander-gpu/gander"
	intrinsicPath = modulePath + "/internal/intrinsic"
	kernelPath    = modulePath + "/kernel"
)

// Lowerer lowers the functions of one program, each at most once. It is not safe for concurrent use.
type Lowerer struct {
	// Initialising reports whether the launch comes while a package is being initialised.
	Initialising func(path string) bool

	prog *source.Program

	types     typeSet
	symbols   []*symbol
	instances map[instanceKey]*symbol
	usages    map[*source.Func]usages
	tables    map[string]*ir.Table
	globals   map[*types.Var]*global
	frozen    *frozenSet
	replay    *replay // if that is what the code is for, and not a kernel
}

// New returns a Lowerer for a program.
func New(prog *source.Program) *Lowerer {
	return &Lowerer{
		Initialising: registry.Initialising,
		prog:         prog,
		types:        newTypeSet(),
		instances:    map[instanceKey]*symbol{},
		usages:       map[*source.Func]usages{},
		tables:       map[string]*ir.Table{},
		globals:      map[*types.Var]*global{},
		frozen:       &frozenSet{prog: prog, facts: map[*types.Var]*variableFacts{}},
	}
}

// symbol is what an ir.Symbol stands for: a function, or the dynamic type of an interface.
type symbol struct {
	number uint64
	typ    types.Type
	code   func() *ir.Func // nil for a dynamic type
}

func (l *Lowerer) newSymbol(typ types.Type, code func() *ir.Func) *symbol {
	s := &symbol{number: uint64(len(l.symbols)), typ: typ}
	if code != nil {
		var fn *ir.Func
		s.code = func() *ir.Func {
			if fn == nil {
				fn = code()
			}
			return fn
		}
	}
	l.symbols = append(l.symbols, s)
	return s
}

type instanceKey struct {
	fn   *source.Func
	args string
}

// instance gives the symbol of a function with its type parameters bound. Like every function in IR,
// it takes the address of what it captures before its parameters.
func (l *Lowerer) instance(fn *source.Func, args []types.Type) *symbol {
	var name strings.Builder
	for _, t := range args {
		if t != nil {
			fmt.Fprint(&name, l.types.of(t).number)
		}
		name.WriteByte(',')
	}
	key := instanceKey{fn, name.String()}
	if l.instances[key] == nil {
		sub := newSubstitution(fn, args)
		sig := sub.apply(l.prog.Info.TypeOf(fn.Lit))
		l.instances[key] = l.newSymbol(sig, func() *ir.Func {
			f := l.newFunction(fn.Name, fn, sub)
			f.literalBody(fn.Lit)
			return f.Finish()
		})
	}
	return l.instances[key]
}

// Intrinsic gives the portable body of a function of package intrinsic.
func (l *Lowerer) Intrinsic(name string) (*ir.Func, error) {
	fn, err := l.intrinsicSource(name)
	if err != nil {
		return nil, err
	}
	return l.instance(fn, nil).code(), nil
}

func (l *Lowerer) intrinsicSource(name string) (*source.Func, error) {
	obj, err := l.prog.Lookup(intrinsicPath, name)
	if err != nil {
		return nil, err
	}
	return l.prog.Func(obj.(*types.Func))
}

// table gives the one table that holds data.
func (l *Lowerer) table(name string, data []byte) *ir.Table {
	t := l.tables[string(data)]
	if t == nil {
		t = &ir.Table{Name: name, Number: uint64(len(l.tables)), Data: data}
		l.tables[string(data)] = t
	}
	return t
}

// isLibrary tells Gander's own packages, and its versions of standard ones, from those of its users.
func isLibrary(pkg *types.Package, file string) bool {
	switch pkg.Path() {
	case "math", "math/bits", "math/cmplx", "cmp", "iter", "slices":
		return true
	}
	rest, ours := strings.CutPrefix(pkg.Path(), modulePath+"/")
	return ours && registry.IsLibrary(rest+"/"+file)
}

// at makes pos the position of the instructions that follow.
func (f *function) at(pos token.Pos) {
	if pos == f.lastPos || !pos.IsValid() {
		return
	}
	p := f.l.prog.Fset.Position(pos)
	f.lastPos = pos
	repeated := slices.ContainsFunc(f.repeated, func(r [2]token.Pos) bool { return r[0] <= pos && pos < r[1] })
	f.Pos = &ir.Pos{
		Dir: f.src.Dir(), File: p.Filename, Line: p.Line, Column: p.Column, Func: f.name,
		Unchecked: f.src.Unchecked, InLoop: f.loops > 0 || repeated, Library: isLibrary(f.src.Pkg, p.Filename),
	}
}
