// Package compile drives the compiler: function values come in, and a plan for launching and the
// code for a target go out. It keeps both on disk, and turns whatever goes wrong into an error.
package compile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/lower"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/registry"
	"github.com/gander-gpu/gander/internal/source"
	_ "github.com/gander-gpu/gander/internal/std" // what package math and its kin mean in a kernel
	"github.com/gander-gpu/gander/internal/target"
)

// VerifyEachPass makes the compiler check the result of every pass, and not only of the last.
var VerifyEachPass bool

// Request is all that the code of a kernel depends on, but for the facts of a launch.
type Request struct {
	Kernel reflect.Value
	// Funcs are the functions among the arguments, in the order of their addresses, and then those that
	// the Composites among the arguments call.
	Funcs      []reflect.Value
	Composites []lower.Composite
	ArgSize    int64 // where the kernel's own arguments end
	Rank       int
	Group      [3]int
	// Target is nil if the kernel is only to be checked.
	Target target.Target
}

// Program is a kernel that has been accepted.
type Program struct {
	Summary
	request  Request
	key      string        // in the cache on disk, or empty
	analysis *opt.Analysis // nil while the cache has served all
}

// Summary is what is known of a kernel before any launch.
type Summary struct {
	Name string
	opt.Plan
}

// Code is a kernel for one outcome of its facts.
type Code struct {
	Bytes []byte
	opt.Facilities
}

// compiler is the state that all kernels share: source that has been checked, and functions that have been lowered.
var compiler struct {
	sync.Mutex
	prog    *source.Program
	lowerer *lower.Lowerer
	inliner *opt.Inliner
}

// New checks a kernel and plans its launches.
func New(r Request) (*Program, error) {
	p := &Program{request: r, key: cacheKey(r)}
	if restore(p.key, &p.Summary) {
		return p, nil
	}
	if err := p.run(func() error { return nil }); err != nil {
		return nil, err
	}
	p.Plan = p.analysis.Plan
	save(p.key, p.Summary)
	return p, nil
}

// Code compiles the kernel for launches at which those of its Facts hold for which facts is true.
func (p *Program) Code(facts []bool) (*Code, error) {
	code, key := &Code{}, variantKey(p.key, facts)
	if restore(key, code) {
		return code, nil
	}
	var kernel *opt.Kernel
	err := p.run(func() (err error) {
		if again := p.analysis; !slices.Equal(again.Program, p.Program) || !slices.Equal(again.Facts, p.Facts) || !slices.Equal(again.Derived, p.Derived) {
			return errors.New("its plan differs from the one in the cache")
		}
		if kernel, err = p.analysis.Specialize(facts); err == nil {
			err = ir.Verify(kernel.Func)
		}
		return err
	})
	if err == nil {
		err = p.guarded(func() (err error) {
			code.Facilities = kernel.Facilities
			code.Bytes, err = p.request.Target.Emit(kernel.Func)
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	dump(p.Name, "code", code.Bytes)
	save(key, code)
	return code, nil
}

// run runs a step that needs the shared state and the kernel's analysis.
func (p *Program) run(step func() error) error {
	compiler.Lock()
	defer compiler.Unlock()
	if compiler.prog == nil {
		compiler.prog = source.New(registry.All)
		compiler.lowerer = lower.New(compiler.prog)
		compiler.inliner = &opt.Inliner{Intrinsic: compiler.lowerer.Intrinsic}
	}
	compiler.inliner.Observe = p.observe
	finished := false
	err := p.guarded(func() (err error) {
		if p.analysis == nil {
			err = p.analyze()
		}
		if err == nil {
			err = step()
		}
		finished = true
		return err
	})
	if !finished {
		compiler.prog = nil // a panic may have left it half changed
	}
	return err
}

func (p *Program) observe(pass string, f *ir.Func) {
	if dumpDir != "" {
		dump(p.Name, pass, []byte(f.String()))
	}
	if VerifyEachPass {
		if err := ir.Verify(f); err != nil {
			panic(fmt.Errorf("after pass %s: %w", pass, err))
		}
	}
}

func (p *Program) analyze() error {
	r := p.request
	// The functions go first, as their signatures may name local types that the kernel is instantiated with.
	// For the same reason, one that is not found gets a second try after the others.
	funcs := make([]source.Ref, len(r.Funcs))
	for try := range 2 {
		for i, fn := range r.Funcs {
			if funcs[i].Func != nil || funcs[i].Method != nil {
				continue
			}
			ref, err := compiler.prog.Find(fn)
			if err != nil && try > 0 {
				return err
			}
			funcs[i] = ref
		}
	}
	kernel, err := compiler.prog.Find(r.Kernel)
	if err != nil {
		return err
	}
	p.Name = lower.RefName(kernel)
	f, err := compiler.inliner.Flatten(compiler.lowerer.Kernel(kernel, funcs, r.Group, r.Composites...), r.Rank)
	if err != nil {
		return err
	}
	var abilities opt.Abilities
	if r.Target != nil {
		abilities = r.Target.Abilities()
	}
	p.analysis, err = compiler.inliner.Analyze(f, r.ArgSize, abilities)
	return err
}
