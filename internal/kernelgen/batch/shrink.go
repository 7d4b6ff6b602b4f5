package batch

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/gander-gpu/gander/internal/kernelgen"
	"github.com/gander-gpu/gander/internal/shrink"
)

// Shrink removes statements from k for as long as it fails on device in the same way: by an error, a
// wrong panic or a wrong value. It returns what is left, and that kernel's line of the report. The
// file program is overwritten.
func Shrink(program string, k *kernelgen.Kernel, device string) (*kernelgen.Kernel, string, error) {
	return reduced(k, func(kernels []*kernelgen.Kernel) (map[string]string, error) {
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

// reduced works in rounds, since a build costs about the same for one kernel as for many.
func reduced(k *kernelgen.Kernel, fails judge) (*kernelgen.Kernel, string, error) {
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
	for {
		reportsByCut := map[string]string{}
		cut, err := shrink.InBulk(k.Parts(), func(cuts [][]int) ([]bool, error) {
			var kernels []*kernelgen.Kernel
			name := func(i int) string { return fmt.Sprintf("%sc%dx", k.Name, i) }
			for i, cut := range cuts {
				if smaller := k.Without(name(i), cut...); checker.Check(smaller) == nil {
					kernels = append(kernels, smaller)
				}
			}
			if len(kernels) == 0 {
				return nil, nil
			}
			reports, err := fails(kernels)
			still := make([]bool, len(cuts))
			for i, cut := range cuts {
				still[i] = strings.HasPrefix(reports[name(i)], kind+":")
				reportsByCut[fmt.Sprint(cut)] = strings.ReplaceAll(reports[name(i)], name(i), k.Name)
			}
			return still, err
		})
		if err != nil || len(cut) == 0 {
			return k, report, err
		}
		k, report = k.Without(k.Name, cut...), reportsByCut[fmt.Sprint(cut)]
	}
}
