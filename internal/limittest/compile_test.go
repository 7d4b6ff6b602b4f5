package limittest

import (
	"go/types"
	"io/fs"
	"maps"
	"slices"
	"testing/fstest"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/lower"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/registry"
	"github.com/gander-gpu/gander/internal/source"
	"github.com/gander-gpu/gander/internal/target"
)

// compile takes the kernel of a generated program through the stages that a launch would, with all facts
// proved or none. Going by source alone spares the tests Go's own compiler, which takes far longer over these.
func compile(text string, to target.Target, proved bool) error {
	const path = "example.com/generated"
	packages := maps.Clone(registry.All())
	packages[path] = fstest.MapFS{"generated.go": {Data: []byte(text)}}
	prog := source.New(func() map[string]fs.FS { return packages })
	object, err := prog.Lookup(path, "run")
	if err != nil {
		return err
	}
	kernel, err := prog.Func(object.(*types.Func))
	if err != nil {
		return err
	}
	lowerer := lower.New(prog)
	inliner := &opt.Inliner{Intrinsic: lowerer.Intrinsic}
	flat, err := inliner.Flatten(lowerer.Kernel(source.Ref{Func: kernel}, nil, [3]int{1, 1, 256}), 1)
	if err != nil {
		return err
	}
	const twoSlices = 48
	analysis, err := inliner.Analyze(flat, ir.FirstArg+twoSlices, to.Abilities())
	if err != nil {
		return err
	}
	code, err := analysis.Specialize(slices.Repeat([]bool{proved}, len(analysis.Facts)))
	if err == nil {
		err = ir.Verify(code.Func)
	}
	if err == nil {
		_, err = to.Emit(code.Func)
	}
	return err
}
