package batch

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/gander-gpu/gander/internal/kernelgen"
)

// Shrink removes statements from k for as long as it fails on device in the same way: by an error, a
// wrong panic or a wrong value. It returns what is left, and that kernel's line of the report. The
// file program is overwritten.
func Shrink(program string, k *kernelgen.Kernel, device string) (*kernelgen.Kernel, string, error) {
	return shrink(k, func(kernels []*kernelgen.Kernel) (map[string]string, error) {
		return failures(program, kernels, device)
	})
}

// A judge returns a report, of the form "kind: details", for each kernel that fails, by name.
type judge func([]*kernelgen.Kernel) (map[string]string, error)

func failures(program string, kernels []*kernelgen.Kernel, device string) (map[string]string, error) {
	if err := Build(program, kernels); err != nil {
		return nil, err
	}
	out, err := exec.Command(program, device).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok && err != nil {
		return nil, err
	} else if ok && exit.ExitCode() != 1 {
		return nil, fmt.Errorf("the kernels did not all run: %w\n%s", err, exit.Stderr)
	}
	reports := map[string]string{}
	for line := range strings.Lines(string(out)) {
		if name, report, ok := strings.Cut(strings.TrimSpace(line), " on "+device+": "); ok {
			reports[name] = report
		}
	}
	return reports, nil
}

// shrink works in rounds, since a build costs about the same for one kernel as for many. A round
// finds the parts that can go alone, and then the most of those that can go together.
func shrink(k *kernelgen.Kernel, fails judge) (*kernelgen.Kernel, string, error) {
	reports, err := fails([]*kernelgen.Kernel{k})
	if err != nil {
		return nil, "", err
	}
	report, ok := reports[k.Name]
	if !ok {
		return nil, "", fmt.Errorf("%s does not fail", k.Name)
	}
	kind, _, _ := strings.Cut(report, ":")
	checker := NewChecker()

	// survivors returns those of cuts without which k still fails, and the last one's report.
	survivors := func(cuts [][]int) (kept [][]int, last string, err error) {
		var kernels []*kernelgen.Kernel
		names := make([]string, len(cuts))
		for i, cut := range cuts {
			names[i] = fmt.Sprintf("%sc%dx", k.Name, i)
			if smaller := k.Without(names[i], cut...); checker.Check(smaller) == nil {
				kernels = append(kernels, smaller)
			}
		}
		if len(kernels) == 0 {
			return nil, "", nil
		}
		reports, err := fails(kernels)
		for i, name := range names {
			if strings.HasPrefix(reports[name], kind+":") {
				kept, last = append(kept, cuts[i]), strings.ReplaceAll(reports[name], name, k.Name)
			}
		}
		return kept, last, err
	}
	for {
		alone, _, err := survivors(slices.Collect(slices.Chunk(k.Parts(), 1)))
		if err != nil {
			return nil, "", err
		}
		prefixes := make([][]int, len(alone))
		for i := range alone {
			prefixes[i] = slices.Concat(alone[:i+1]...)
		}
		together, last, err := survivors(prefixes)
		if err != nil || len(together) == 0 {
			return k, report, err
		}
		k, report = k.Without(k.Name, together[len(together)-1]...), last
	}
}
