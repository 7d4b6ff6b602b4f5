package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/tools/go/analysis/checker"

	"github.com/gander-gpu/gander/vet"
)

func init() {
	var l loader
	var asJSON bool
	command := &cobra.Command{
		Use:   "vet [flags] [PACKAGE...]",
		Short: "Find what Gander would refuse or get wrong, without running anything",
		Long: `Vet compiles each kernel that the packages launch, and each function that they
give to package array, with the compiler and the checks of a real launch.

` + vet.Analyzer.Doc[strings.Index(vet.Analyzer.Doc, "It reports"):] + `

It exits with code 1 if it reports anything. The comment //gander:novet silences
the line that it ends, or the function that it documents, with their launches.`,
		Example: "  gander vet ./...\n  go vet -vettool=$(which gander) ./...",
		RunE: func(_ *cobra.Command, patterns []string) error {
			graph, err := l.analyze(vet.Analyzer, patterns)
			if err != nil {
				return err
			}
			if asJSON {
				err = graph.PrintJSON(os.Stdout)
			} else {
				err = printReports(graph)
			}
			for _, action := range graph.Roots {
				if err == nil && len(action.Diagnostics) > 0 {
					err = errFound
				}
			}
			return err
		},
	}
	l.addFlags(command, true)
	command.Flags().BoolVar(&asJSON, "json", false, "print the reports as JSON, to standard output")
	root.AddCommand(command)
}

// printReports names files from the working directory, if they are below it, as go vet does.
func printReports(graph *checker.Graph) error {
	var text strings.Builder
	if err := graph.PrintText(&text, -1); err != nil {
		return err
	}
	for line := range strings.Lines(text.String()) {
		fmt.Fprint(os.Stderr, shorten(line))
	}
	return nil
}

// calledByGoVet reports whether the arguments are those that "go vet -vettool" gives its tool: a question
// about its version or its flags, or flags and then the file that describes a package.
func calledByGoVet(args []string) bool {
	if len(args) == 0 {
		return false
	}
	last := args[len(args)-1]
	return slices.Equal(args, []string{"-V=full"}) || slices.Equal(args, []string{"-flags"}) ||
		strings.HasSuffix(last, ".cfg") && (len(args) == 1 || strings.HasPrefix(args[0], "-"))
}
