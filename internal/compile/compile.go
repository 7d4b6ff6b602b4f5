// Package compile drives the compiler: function values come in, and a plan for launching and the
// code for a target go out. It keeps both on disk, and turns whatever goes wrong into an error.
package compile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/gander-gpu/gander/internal/dump"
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
	// Unseen keeps a kernel that is not the user's out of the cache and the dumps.
	Unseen bool
}

// Program is a kernel that has been accepted.
type Program struct {
	Summary
	request  Request
	compiler *compiler
	find     func(*source.Program) (kernel source.Ref, funcs []source.Ref, err error)
	dump     *dump.Kernel
	key      string        // in the cache on disk, or empty
	analysis *opt.Analysis // nil while the cache has served all, and after the compiler has started afresh
	stages   []Stage       // so far, if the target is a StageEmitter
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
type compiler struct {
	sync.Mutex
	open  func() (*source.Program, *lower.Lowerer)
	dumps *dump.Folder // may be nil

	prog    *source.Program
	lowerer *lower.Lowerer
	inliner *opt.Inliner

	// Each new expression leaves functions and types in that state. So once it has taken in more than budget
	// instructions, unless that is 0, the compiler starts afresh.
	budget, taken int
	analyzed      []*Program // their analyses refer to the state
}

// stateBudget is some tens of megabytes, and a kernel takes kernelCost of it besides its instructions.
const stateBudget, kernelCost = 250_000, 100

// discard drops the shared state. A program that needs another variant is then analysed again.
func (c *compiler) discard() {
	for _, p := range c.analyzed {
		p.analysis, p.stages = nil, nil
	}
	c.prog, c.lowerer, c.inliner, c.analyzed, c.taken = nil, nil, nil, nil, 0
}

// running compiles the functions of this binary.
var running = &compiler{dumps: dumps, budget: stateBudget, open: func() (*source.Program, *lower.Lowerer) {
	prog := source.New(registry.All)
	return prog, lower.New(prog)
}}

// New checks a kernel and plans its launches.
func New(r Request) (*Program, error) {
	p := &Program{request: r, compiler: running, find: r.find, key: cacheKey(r)}
	if restore(p.key, &p.Summary) {
		return p, nil
	}
	if err := p.plan(); err != nil {
		return nil, err
	}
	save(p.key, p.Summary)
	return p, nil
}

func (p *Program) plan() error {
	return p.run(func() error {
		p.Plan = p.analysis.Plan
		return nil
	})
}

// Code compiles the kernel for launches at which those of its Facts hold for which facts is true.
func (p *Program) Code(facts []bool) (*Code, error) {
	code, key := &Code{}, variantKey(p.key, facts)
	if restore(key, code) {
		return code, nil
	}
	v, err := p.specialize(facts)
	if err == nil {
		err = p.guarded(func() (err error) {
			code.Facilities = v.kernel.Facilities
			if code.Bytes, err = p.emit(v.kernel, v.stages); err == nil {
				v.dump.Finish(v.analysis, facts, v.kernel, p.request.Target, code.Bytes)
			}
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	save(key, code)
	return code, nil
}

// variant is a kernel for one outcome of its facts, with what the program may drop once the compiler is unlocked.
type variant struct {
	kernel   *opt.Kernel
	stages   []Stage
	analysis *opt.Analysis
	dump     *dump.Kernel
}

func (p *Program) specialize(facts []bool) (v variant, err error) {
	err = p.run(func() (err error) {
		if again := p.analysis; !slices.Equal(again.Program, p.Program) || !slices.Equal(again.Facts, p.Facts) || !slices.Equal(again.Derived, p.Derived) {
			return errors.New("its plan differs from the one in the cache")
		}
		v.analysis, v.dump = p.analysis, p.dump
		shared := slices.Clip(p.stages)
		if v.kernel, err = p.analysis.Specialize(facts); err == nil {
			err = ir.Verify(v.kernel.Func)
		}
		v.stages, p.stages = p.stages, shared
		return err
	})
	return v, err
}

// run runs a step that needs the shared state and the kernel's analysis.
func (p *Program) run(step func() error) error {
	return p.exclusively(func() error {
		if p.analysis == nil {
			if err := p.analyze(); err != nil {
				return err
			}
		}
		return step()
	})
}

// exclusively runs a step that needs the shared state.
func (p *Program) exclusively(step func() error) error {
	compiler := p.compiler
	compiler.Lock()
	defer compiler.Unlock()
	if compiler.budget > 0 && compiler.taken > compiler.budget && p.analysis == nil {
		compiler.discard()
	}
	if compiler.prog == nil {
		compiler.prog, compiler.lowerer = compiler.open()
		compiler.inliner = &opt.Inliner{Intrinsic: compiler.lowerer.Intrinsic}
	}
	compiler.inliner.Observe = p.observe
	finished := false
	err := p.guarded(func() error {
		err := step()
		finished = true
		return err
	})
	if !finished {
		compiler.prog = nil // a panic may have left it half changed
	}
	return err
}

func (p *Program) observe(pass string, f *ir.Func) {
	p.dump.Stage(pass, f)
	p.keep(pass, f)
	if pass == "lower" {
		p.compiler.taken += f.Values
	}
	if VerifyEachPass {
		if err := ir.Verify(f); err != nil {
			panic(fmt.Errorf("after pass %s: %w", pass, err))
		}
	}
}

// find leads from the request's function values to their source.
func (r Request) find(prog *source.Program) (kernel source.Ref, funcs []source.Ref, err error) {
	// The functions go first, as their signatures may name local types that the kernel is instantiated with.
	// For the same reason, one that is not found gets a second try after the others.
	funcs = make([]source.Ref, len(r.Funcs))
	for try := range 2 {
		for i, fn := range r.Funcs {
			if funcs[i].Func != nil || funcs[i].Method != nil {
				continue
			}
			ref, err := prog.Find(fn)
			if err != nil && try > 0 {
				return source.Ref{}, nil, err
			}
			funcs[i] = ref
		}
	}
	kernel, err = prog.Find(r.Kernel)
	return kernel, funcs, err
}

func (p *Program) analyze() error {
	r, compiler := p.request, p.compiler
	compiler.taken += kernelCost
	kernel, funcs, err := p.find(compiler.prog)
	if err != nil {
		return err
	}
	if p.Name == "" {
		p.Name = lower.RefName(kernel)
	}
	if compiler.dumps != nil && !p.request.Unseen {
		p.dump = compiler.dumps.Kernel(p.Name, title(kernel, funcs))
	}
	f, err := compiler.inliner.Flatten(compiler.lowerer.Kernel(kernel, funcs, r.Group, r.Composites...), r.Rank)
	if err != nil {
		return err
	}
	var abilities opt.Abilities
	if r.Target != nil {
		abilities = r.Target.Abilities()
	}
	compiler.analyzed, compiler.taken = append(compiler.analyzed, p), compiler.taken+f.Values
	p.analysis, err = compiler.inliner.Analyze(f, r.ArgSize, abilities)
	return err
}
