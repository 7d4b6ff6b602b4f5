package batch

import (
	"strings"
	"testing"

	"github.com/gander-gpu/gander/internal/kernelgen"
)

// The judge stands for a compiler that gets copy wrong.
func TestShrinkKeepsOnlyTheFault(t *testing.T) {
	faulty := func(k *kernelgen.Kernel) bool { return strings.Contains(k.Source(), "copy(") }
	judge := func(kernels []*kernelgen.Kernel) (map[string]string, error) {
		reports := map[string]string{}
		for _, k := range kernels {
			if faulty(k) {
				reports[k.Name] = "value: in " + k.Name
			}
		}
		return reports, nil
	}
	before, after := 0, 0
	for _, k := range Generate(0, 20) {
		if !faulty(k) {
			continue
		}
		small, report, err := reduced(k, judge)
		if err != nil {
			t.Fatal(err)
		}
		if n := strings.Count(small.Source(), "copy("); n != 1 || report != "value: in "+k.Name {
			t.Errorf("%d calls of copy and the report %q are left:\n%s", n, report, small.Source())
		}
		before += len(k.Parts())
		after += len(small.Parts())
	}
	if after*3 >= before {
		t.Errorf("%d of %d parts are left", after, before)
	}
}
