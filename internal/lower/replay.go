package lower

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"runtime"
	"slices"

	"github.com/gander-gpu/gander/internal/interp"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/source"
)

// replay runs again the part of a package's initialisation that some of its variables depend on:
// their initialisers, and then the statements of init functions that matter to them.
type replay struct {
	l       *Lowerer // its own, as this code may allocate and means the host's package math
	pkg     *types.Package
	machine *interp.Machine

	wanted    []*types.Var
	addresses map[*types.Var]uint64
	late      bool              // the init functions have begun
	skipped   map[ast.Stmt]bool // of those
}

// replayed computes the value that a variable has once its package is initialised.
func (l *Lowerer) replayed(v *types.Var) (datum, error) {
	wanted := []*types.Var{v}
	for {
		r := &replay{l: New(l.prog), pkg: v.Pkg(), machine: interp.NewMachine(), addresses: map[*types.Var]uint64{}}
		r.l.frozen, r.l.globals, r.l.replay = l.frozen, l.globals, r
		failure := r.run(wanted)
		switch {
		case len(r.wanted) > len(r.addresses):
			wanted = r.wanted // an init function has come across more of them
			continue
		case failure == nil:
			defer runtime.KeepAlive(r.machine)
			return (&snapshot{types: l.types, machine: r.machine, name: v.Name()}).take(v.Type(), r.addresses[v])
		}
		where := "that"
		if failure.Pos != nil {
			where = fmt.Sprintf("the code at %s:%d", failure.Pos.User().File, failure.Pos.User().Line)
		}
		return datum{}, fmt.Errorf("the compiler must redo its initialisation, but %s %s", where, withoutAdvice(string(failure.Reason)))
	}
}

func (r *replay) run(wanted []*types.Var) (failure *ir.Error) {
	for _, v := range wanted {
		failure = cmp.Or(failure, r.initialise(v))
	}
	r.late = true
	var inits []*source.Func
	var changers []types.Object
	for _, v := range r.wanted {
		facts := r.l.frozen.variable(v)
		inits, changers = append(inits, facts.inits...), append(append(changers, v), facts.helpers...)
	}
	slices.SortFunc(inits, func(a, b *source.Func) int { return a.InitOrder - b.InitOrder })
	for _, fn := range slices.Compact(inits) {
		r.skipped = irrelevant(r.l.prog, fn, changers)
		failure = cmp.Or(failure, r.machine.Run(r.l.instance(fn, nil).code()))
	}
	return failure
}

// initialise gives a variable memory and runs its initialiser, if that has not been done. No
// initialiser changes another's variable, so it is enough that each runs before its first reader.
func (r *replay) initialise(v *types.Var) *ir.Error {
	if _, done := r.addresses[v]; done {
		return nil
	}
	facts := r.l.frozen.variable(v)
	r.wanted = append(r.wanted, v)
	r.addresses[v] = r.machine.Allocate(1, uint64(r.l.types.of(v.Type()).size))
	g := r.l.newFunction(v.Name(), facts.Init, nil)
	g.guarded(func() {
		if facts.Init != nil {
			code := r.l.instance(facts.Init, nil)
			x := g.split(code.typ.(*types.Signature).Results(), g.callSymbol(code, nil))[facts.Index]
			g.store(x.typ, g.Const(ir.Ptr, r.addresses[v]), g.load(x))
		}
		g.Return()
	})
	return r.machine.Run(g.Finish())
}

// address tells f where a variable of the package is.
func (r *replay) address(f *function, v *types.Var) uint64 {
	if _, known := r.addresses[v]; !known && r.late {
		if !slices.Contains(r.wanted, v) {
			r.wanted = append(r.wanted, v)
		}
		f.refuse("needs %s, and must start again", v.Name())
	}
	_ = r.initialise(v) // the machine keeps its failure
	return r.addresses[v]
}
