package compile

import (
	"io/fs"
	"maps"

	"github.com/gander-gpu/gander/internal/dump"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/lower"
	"github.com/gander-gpu/gander/internal/registry"
	"github.com/gander-gpu/gander/internal/source"
)

// Session is the compiler's second way in. It compiles the kernels of a program that is not running,
// from their places in its source, and keeps nothing in the cache.
type Session struct{ compiler compiler }

// Elsewhere describes a program that is not running.
type Elsewhere struct {
	// Packages are those that it registers. Gander's own may be left out if this binary has them.
	Packages map[string]fs.FS
	// Modules lists its modules, so that their packages are not taken for the standard library's.
	Modules []string
	// Initialising is the package whose initialisation launches the kernels, or empty.
	Initialising string
	// Dumps, if not nil, receives each kernel.
	Dumps *dump.Folder
}

// NewSession returns a session for a program.
func NewSession(e Elsewhere) *Session {
	packages := registry.All()
	maps.Copy(packages, e.Packages)
	return &Session{compiler{dumps: e.Dumps, open: func() (*source.Program, *lower.Lowerer) {
		prog := source.NewElsewhere(packages, e.Modules)
		lowerer := lower.New(prog)
		lowerer.Initialising = func(path string) bool { return path == e.Initialising }
		return prog, lowerer
	}}}
}

// Places stand for the Kernel and the Funcs of a Request.
type Places struct {
	Kernel source.Place
	Funcs  []source.Place
	// Applies says that the kernel only applies its first function, and is to go by that one's name.
	Applies bool
}

// New is the package's [New] for functions that are given by their places.
// The error is [source.ErrUnknown] if only the running program could tell whether they compile.
func (s *Session) New(r Request, places Places) (*Program, error) {
	p := &Program{request: r, compiler: &s.compiler}
	p.find = func(prog *source.Program) (kernel source.Ref, funcs []source.Ref, err error) {
		funcs = make([]source.Ref, len(places.Funcs))
		for i, place := range places.Funcs {
			if funcs[i], err = prog.FindAt(place); err != nil {
				return source.Ref{}, nil, err
			}
		}
		if places.Applies {
			p.Name = lower.RefName(funcs[0])
		}
		kernel, err = prog.FindAt(places.Kernel)
		return kernel, funcs, err
	}
	return p, p.plan()
}

// Find gives the error that a function would get in any launch, before it is compiled.
func (s *Session) Find(place source.Place) error {
	return s.inspect(func(prog *source.Program) error {
		_, err := prog.FindAt(place)
		return err
	})
}

// Usable gives the reason why no kernel can use a package, or nil.
func (s *Session) Usable(path string) error {
	return s.inspect(func(prog *source.Program) error { return prog.Usable(path) })
}

func (s *Session) inspect(f func(*source.Program) error) error {
	p := &Program{compiler: &s.compiler}
	return p.exclusively(func() error { return f(s.compiler.prog) })
}

// Flat is a kernel of a Session once its calls are inlined, before any fact of a launch is used.
func (p *Program) Flat() *ir.Func { return p.analysis.Func() }

// Dump is [Program.Code] for the session's dumps alone. It needs no more of a vendor's software than the
// target's listing does.
func (p *Program) Dump(facts []bool) error {
	v, err := p.specialize(facts)
	if err != nil {
		return err
	}
	return p.guarded(func() error {
		v.dump.Finish(v.analysis, facts, v.kernel, p.request.Target, nil)
		return nil
	})
}
