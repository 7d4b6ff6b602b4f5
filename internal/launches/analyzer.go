package launches

import (
	"go/ast"
	"go/token"
	"iter"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/gander-gpu/gander/internal/compile"
	"github.com/gander-gpu/gander/internal/dump"
)

const module = "github.com/gander-gpu/gander"

// Analyzer gives a *Package, which is nil for a package that does not depend on Gander. It reports nothing.
var Analyzer = &analysis.Analyzer{
	Name:       "ganderlaunches",
	Doc:        "find the kernels that a package launches",
	Run:        run,
	ResultType: reflect.TypeFor[*Package](),
	FactTypes:  []analysis.Fact{new(summary), new(program)},
}

// Package is what a package asks of the compiler.
type Package struct {
	// Launches has those that are made in a wrapper before those of its callers.
	Launches []Launch
	// Registered is the call by which the package registers its source, if it does.
	Registered token.Pos
	// Stale has the errors of the package's bundle, which is registered at Bundled.
	Stale    []error
	Bundled  token.Pos
	Silences Silences
	// Dir is the package's directory, as [compile.Dir] gives it.
	Dir string
	// Dumps, if it is set before the first launch is compiled, receives each kernel.
	Dumps *dump.Folder

	path     string
	program  program
	sessions map[bool]*compile.Session // by whether the package is being initialised
}

func run(pass *analysis.Pass) (any, error) {
	p := &Package{path: pass.Pkg.Path(), sessions: map[bool]*compile.Session{}}
	if !p.program.gather(pass) {
		return (*Package)(nil), nil
	}
	f := newFinder(pass)
	p.Silences = f.silences
	if err := p.register(f); err != nil {
		return nil, err
	}
	pass.ExportPackageFact(&p.program)
	f.export()

	var uses []use
	initialising := map[token.Pos]bool{}
	for _, fn := range f.funcs {
		for _, u := range f.usesIn(fn) {
			uses = append(uses, u)
			initialising[u.pos] = fn.Name() == "init" || fn.Parent() == nil && strings.HasPrefix(fn.Name(), "init#")
		}
	}
	slices.SortStableFunc(uses, func(a, b use) int { return a.Depth - b.Depth })
	for _, u := range uses {
		budget := mostLaunches
		u.expand(&budget, func(u use) {
			p.Launches = append(p.Launches, Launch{Pos: u.pos, use: u, pkg: p, initialising: initialising[u.pos]})
		})
	}
	return p, nil
}

// mostLaunches bounds the ways in which one call may be made.
const mostLaunches = 2048

// expand visits each way in which the choices of a use can go.
func (u use) expand(budget *int, visit func(use)) {
	if *budget == 0 {
		return
	}
	choice := u.Call.find(func(v *value) bool { return v.Op == opChoice })
	if choice == nil {
		*budget--
		visit(u)
		return
	}
	for i := range choice.Parts {
		next := u
		if u.Branched {
			next.Certainty = max(u.Certainty, mixed)
		}
		next.Call = u.Call.rewrite(nil, func(v *value) *value {
			if v.Op != opChoice || v.ID != choice.ID || len(v.Parts) != len(choice.Parts) {
				return nil
			}
			next.Certainty = max(next.Certainty, certainty(v.N))
			return v.Parts[i]
		})
		next.expand(budget, visit)
	}
}

func declaredFuncs(pass *analysis.Pass) iter.Seq[*ast.FuncDecl] {
	return func(yield func(*ast.FuncDecl) bool) {
		for _, file := range pass.Files {
			for _, decl := range file.Decls {
				if decl, ok := decl.(*ast.FuncDecl); ok && decl.Name.Name != "_" && !yield(decl) {
					return
				}
			}
		}
	}
}

func instructions(fn *ssa.Function) iter.Seq[ssa.Instruction] {
	return func(yield func(ssa.Instruction) bool) {
		for _, b := range fn.Blocks {
			for _, instruction := range b.Instrs {
				if !yield(instruction) {
					return
				}
			}
		}
	}
}
