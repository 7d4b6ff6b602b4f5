package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
)

// loader has the flags that choose which files of a package a command reads.
type loader struct {
	tests bool
	tags  string
}

func (l *loader) addFlags(c *cobra.Command, tests bool) {
	c.Flags().BoolVar(&l.tests, "tests", tests, "read test files too")
	c.Flags().StringVar(&l.tags, "tags", "", "a comma-separated `LIST` of build tags")
}

// analyze runs an analyzer on the packages that patterns match, or on the current one.
func (l *loader) analyze(a *analysis.Analyzer, patterns []string) (*checker.Graph, error) {
	config := &packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Tests: l.tests}
	if l.tags != "" {
		config.BuildFlags = []string{"-tags=" + l.tags}
	}
	loaded, err := packages.Load(config, patterns...)
	switch {
	case err != nil:
		return nil, err
	case packages.PrintErrors(loaded) > 0:
		return nil, errFound
	case len(loaded) == 0:
		return nil, fmt.Errorf("%s matches no package", strings.Join(patterns, " "))
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{a}, loaded, nil)
	if err != nil {
		return nil, err
	}
	for action := range graph.All() {
		if action.Err != nil {
			return nil, fmt.Errorf("%s: %w", action.Package, action.Err)
		}
	}
	return graph, nil
}

// shorten cuts the working directory from the start of a text that begins with a file's name.
func shorten(text string) string {
	dir, err := os.Getwd()
	if err != nil {
		return text
	}
	return strings.TrimPrefix(text, dir+string(filepath.Separator))
}
