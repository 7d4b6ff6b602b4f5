package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gander-gpu/gander/internal/reduce"
	"github.com/gander-gpu/gander/internal/reduce/worker"
)

func init() {
	var options reduce.Options
	var out string
	var timeout time.Duration
	command := &cobra.Command{
		Use:   "reduce [PACKAGE]",
		Short: "Shrink a failing gandertest comparison, and name the compiler's stage at fault",
		Long: `Reduce runs a package's tests until a call of gandertest.Launch or gandertest.Array fails: a device
differs from Go, or the compiler gives an error. It shrinks the input and the source for as long as
that failure lasts, finds the stage of the compiler at which the result goes wrong, and writes a
test that stands alone to a new folder. It changes none of your files.

At the timeout, or at the first interrupt, it writes the smallest test so far.
The exit code is 0 if a test was written, and 1 if nothing fails or the fault is the kernel's own.`,
		Example: "  gander reduce --run TestBlur ./filters\n  GANDER_TEST_DEVICES=cuda gander reduce --out bug",
		Args: func(c *cobra.Command, args []string) error {
			if _, err := regexp.Compile(options.Run); err != nil {
				return fmt.Errorf("--run: %w", err)
			}
			if timeout <= 0 {
				return fmt.Errorf("--timeout must be positive, and is %v", timeout)
			}
			return cobra.MaximumNArgs(1)(c, args)
		},
		RunE: func(c *cobra.Command, args []string) error {
			options.Package, options.Progress = append(args, ".")[0], c.ErrOrStderr()
			return runReduce(c, options, out, timeout)
		},
	}
	command.Flags().StringVar(&options.Run, "run", "", "run only the tests that match `REGEXP`, as go test does")
	command.Flags().StringVar(&options.Tags, "tags", "", "build with these comma-separated `TAGS`")
	command.Flags().StringVar(&out, "out", "reduced", "make the folder `DIR` for the result")
	command.Flags().DurationVar(&timeout, "timeout", 10*time.Minute, "stop shrinking after this long")
	root.AddCommand(command)
}

func runReduce(c *cobra.Command, options reduce.Options, out string, timeout time.Duration) error {
	// Making the folder first finds out now, and not in ten minutes, that it cannot be.
	if err := os.Mkdir(out, 0o777); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists; remove it, or name another folder with --out", out)
	} else if err != nil {
		return err
	}
	defer os.Remove(out) //nolint:errcheck // it goes only if it is still empty

	interrupted, release := signal.NotifyContext(c.Context(), os.Interrupt)
	defer release()
	context.AfterFunc(interrupted, release) // a second interrupt ends the process
	search, cancel := context.WithTimeout(interrupted, timeout)
	defer cancel()
	r, err := reduce.Reduce(search, options)
	if err != nil {
		return err
	}

	report := fmt.Sprintf("%s\nstage: %s", r.Failure, r.Stage)
	// The report comes last in the file, so that the lines which it names stay right.
	comment := "\n// gander reduce found:\n//\n//\t" + strings.ReplaceAll(report, "\n", "\n//\t") + "\n"
	for name, text := range map[string]string{worker.File: r.Test + comment, "before.ir": r.Before, "after.ir": r.After} {
		if text != "" {
			err = errors.Join(err, os.WriteFile(filepath.Join(out, name), []byte(text), 0o666))
		}
	}
	if err != nil {
		return fmt.Errorf("%w\nthe test is:\n%s", err, r.Test)
	}
	_, err = fmt.Fprintf(c.OutOrStdout(), "%s\nwrote %s: %d lines of %d\n", report, filepath.Join(out, worker.File), r.Lines, r.From)
	return err
}
