package compile

import (
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
)

// Stage is a kernel as a pass left it. The first is as it was lowered, and still has its calls.
type Stage struct {
	Pass string
	Func *ir.Func
}

// StageEmitter is a target that is given all stages of a kernel, in place of the last.
type StageEmitter interface {
	EmitStages(stages []Stage, facilities opt.Facilities) []byte
}

func (p *Program) keep(pass string, f *ir.Func) {
	if _, wanted := p.request.Target.(StageEmitter); wanted && f.GroupSize() > 0 {
		p.stages = append(p.stages, Stage{pass, f})
	}
}

func (p *Program) emit(kernel *opt.Kernel, stages []Stage) ([]byte, error) {
	if t, ok := p.request.Target.(StageEmitter); ok {
		return t.EmitStages(stages, kernel.Facilities), nil
	}
	return p.request.Target.Emit(kernel.Func)
}

// Resolve gives the function that a call in a Stage runs, which may have to be lowered first.
func Resolve(callee *ir.Callee, symbol uint64) *ir.Func {
	running.Lock()
	defer running.Unlock()
	return callee.Resolve(symbol)
}

// Forget makes the compiler read the registered source afresh. No program that it has made may be used afterwards.
func Forget() {
	running.Lock()
	defer running.Unlock()
	running.prog = nil
}
