// Gander inspects devices and kernels. Run "gander help" for its commands.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/gander-gpu/gander/vet"
)

// root is the command to which each file of this package adds its own.
var root = &cobra.Command{
	Use:               "gander",
	Short:             "Inspect Gander's devices, and the kernels of a Go package",
	SilenceErrors:     true,
	SilenceUsage:      true,
	CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
}

// errFound ends a command that has itself printed what it found wrong.
var errFound = errors.New("problems were found")

func main() {
	if calledByGoVet(os.Args[1:]) {
		unitchecker.Main(vet.Analyzer)
	}
	os.Exit(run())
}

// run gives the exit code: 1 if a command fails or finds a problem, and 2 if it is misused.
func run() int {
	started := false
	root.PersistentPreRunE = func(c *cobra.Command, _ []string) error {
		err := c.ValidateRequiredFlags()
		started = err == nil
		return err
	}
	command, err := root.ExecuteC()
	switch {
	case err == nil:
		return 0
	case !started:
		fmt.Fprintf(os.Stderr, "gander: %v\nRun '%s --help' for usage.\n", err, command.CommandPath())
		return 2
	case !errors.Is(err, errFound):
		fmt.Fprintf(os.Stderr, "%s: %v\n", command.CommandPath(), err)
	}
	return 1
}
