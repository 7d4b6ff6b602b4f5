package kernelgen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gander-gpu/gander/internal/kernelgen"
	"github.com/gander-gpu/gander/internal/kernelgen/batch"
)

func TestKernelsAreWellTyped(t *testing.T) {
	checker := batch.NewChecker()
	for _, k := range batch.Generate(0, 500) {
		if err := checker.Check(k); err != nil {
			t.Fatalf("%v\n%s", err, k.Source())
		}
	}
}

func TestSeedDecidesEverything(t *testing.T) {
	describe := func(seed uint64) string {
		k := kernelgen.Generate(seed)
		text := []any{k.Source()}
		for _, launch := range k.Launches() {
			text = append(text, launch.Range, launch.Group)
			for _, arg := range launch.Args {
				if boxed, ok := arg.(kernelgen.Boxed); ok {
					arg = boxed.Buffer
				}
				text = append(text, arg)
			}
		}
		return fmt.Sprint(text...)
	}
	for seed := range uint64(20) {
		if first, second := describe(seed), describe(seed); first != second {
			t.Errorf("seed %d gives two kernels or two sets of launches", seed)
		}
	}
}

// A form whose conditions are never met would silently go untested.
func TestKernelsCoverTheLanguage(t *testing.T) {
	var all strings.Builder
	for _, k := range batch.Generate(0, 500) {
		all.WriteString(k.Source())
	}
	for _, form := range []string{
		"fallthrough", "goto L", "break L", "continue L", "break\n", "continue\n", "for {", "} else if", "switch {",
		"range lib.Upto", "range lib.Backward", "range &", "copy(", "clear(", "panic(", ", nil)", ":= func(", " ...",
		"Record) ", "func (p", "lib.Stirrer", ".Stir\n", "lib.Boxed", "lib.Fold", "lib.Tally", "== &",
		"func(uint32) uint32", "bits.Mul",
		"math.FMA", "complex(", "t.Index2", "t.Index3", "-base", "t.Barrier", "t.Ballot", "kernel.ShuffleXor",
		"kernel.GroupScan", "kernel.AtomicAdd(&tile", "kernel.AtomicMax(&x",
	} {
		if !strings.Contains(all.String(), form) {
			t.Errorf("no kernel has %q", form)
		}
	}
}
