package refusaltest

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/compile"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/target/ptx"
)

// faultyTarget is a back end with a bug in one stage.
type faultyTarget struct {
	ptx.Target
	stage string
}

func (f faultyTarget) Abilities() opt.Abilities {
	a := f.Target.Abilities()
	switch f.stage {
	case "analysis":
		panic(f.stage)
	case "passes":
		a.Has = func(*ir.Value, opt.Space) bool { panic(f.stage) }
	}
	return a
}

func (f faultyTarget) Emit(kernel *ir.Func) ([]byte, error) {
	switch f.stage {
	case "printer":
		panic(f.stage)
	case "result":
		return nil, errors.New(f.stage)
	}
	return f.Target.Emit(kernel)
}

func compileFor(stage string) error {
	p, err := compile.New(compile.Request{
		Kernel: reflect.ValueOf(sharesAroundGoto), ArgSize: ir.FirstArg + 24, Rank: 1, Group: [3]int{1, 1, 32},
		Target: faultyTarget{90, stage},
	})
	if err == nil {
		_, err = p.Code(make([]bool, len(p.Facts)))
	}
	return err
}

func TestInternalFaults(t *testing.T) {
	const prefix = "internal compiler error in kernel github.com/gander-gpu/gander/internal/refusaltest.sharesAroundGoto; " +
		"this is a bug in Gander, please report it: "
	for _, stage := range []string{"analysis", "passes", "printer", "result"} {
		err := compileFor(stage)
		if _, refused := errors.AsType[*gander.CompileError](err); err == nil || refused || !strings.HasPrefix(err.Error(), prefix+stage) {
			t.Errorf("a fault in the %s: got %v", stage, err)
		}
		if err := compileFor("none"); err != nil {
			t.Errorf("after a fault in the %s: %v", stage, err)
		}
	}
}
