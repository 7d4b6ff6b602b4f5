package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/selftest"
)

func init() {
	var s selfTest
	command := &cobra.Command{
		Use:   "selftest [DEVICE...]",
		Short: "Check that devices give Go's results, and print a report for a bug tracker",
		Long: `Selftest does the same work on a device and on the reference, go, and compares the bits.
With no name it tests $GANDER_DEVICE, or else every device of this machine.
It also tests a device that has failed the first-use check, and runs that check again.`,
		RunE: func(c *cobra.Command, names []string) error {
			s.out = c.OutOrStdout()
			return s.run(names)
		},
	}
	command.Flags().StringVar(&s.only, "run", "", "run only the cases whose names hold this `text`")
	command.Flags().DurationVar(&s.patience, "timeout", 2*time.Minute, "give up on a device if one case takes this long")
	root.AddCommand(command)
}

type selfTest struct {
	only     string
	patience time.Duration
	out      io.Writer
	cases    []selftest.Case
}

// printf writes at once, so that the report of a driver's crash ends with the case that caused it.
func (s *selfTest) printf(format string, args ...any) { _, _ = fmt.Fprintf(s.out, format, args...) }

func (s *selfTest) run(names []string) error {
	for _, c := range selftest.Cases() {
		if strings.Contains(c.Name, s.only) {
			s.cases = append(s.cases, c)
		}
	}
	if len(s.cases) == 0 {
		return fmt.Errorf("no case has %q in its name", s.only)
	}
	if s.patience <= 0 {
		return errors.New("--timeout must be positive")
	}
	devices, err := openSubjects(names)
	if err != nil {
		return err
	}
	reference, err := gander.Open("go")
	if err != nil {
		return err
	}
	s.printf("gander selftest: Gander %s, %s, %s/%s, %d cores\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, dev := range devices {
		if !s.test(dev, reference) {
			err = errFound
		}
	}
	return errors.Join(err, reference.Close())
}

func openSubjects(names []string) (devices []*core.Device, err error) {
	if name := os.Getenv("GANDER_DEVICE"); len(names) == 0 && name != "" {
		names = []string{name}
	}
	for _, name := range names {
		dev, err := core.OpenUnchecked(name)
		if err != nil {
			return nil, err
		}
		devices = append(devices, dev)
	}
	if len(names) > 0 {
		return devices, nil
	}
	for _, found := range core.Survey() {
		if found.Device != nil && (found.Name != "go" || len(devices) == 0) {
			devices = append(devices, found.Device)
		}
	}
	return devices, nil
}

// version is that of Gander's module in this program.
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(build.Deps, &build.Main) {
			if module.Path == "github.com/gander-gpu/gander" && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}

// test reports whether a device failed no case.
func (s *selfTest) test(dev *core.Device, reference *gander.Device) bool {
	var head strings.Builder
	describe(&head, dev)
	s.printf("\n%s\n", &head)
	verdicts := map[string]int{}
	// try reports whether the device can go on.
	try := func(name string, check func() error) bool {
		s.printf("  %-36s ", name)
		start := time.Now()
		err := check()
		verdict := "FAIL"
		if err == nil {
			verdict = "ok"
		} else if _, refused := errors.AsType[*gander.CompileError](err); refused {
			verdict = "refused"
		}
		verdicts[verdict]++
		if s.printf("%-7s %5d ms\n", verdict, time.Since(start).Milliseconds()); err != nil {
			s.printf("      %s\n", strings.ReplaceAll(err.Error(), "\n", "\n      "))
		}
		return !errors.Is(err, selftest.ErrHung) && !errors.Is(err, core.ErrCheckHung) && !errors.Is(err, gander.ErrLost)
	}
	usable := try("the first-use check", dev.Recheck)
	for _, c := range s.cases {
		if !usable {
			verdicts["not run"]++
			continue
		}
		usable = try(c.Name, func() error { return c.Check((*gander.Device)(dev), reference, s.patience) })
	}
	if usable {
		try("closing", dev.Close)
	}
	s.printf("\n%s: %d passed, %d failed", dev.Name(), verdicts["ok"], verdicts["FAIL"])
	for _, verdict := range []string{"refused", "not run"} {
		if verdicts[verdict] > 0 {
			s.printf(", %d %s", verdicts[verdict], verdict)
		}
	}
	s.printf("\n")
	return verdicts["FAIL"] == 0
}
