package vet_test

import (
	"golang.org/x/tools/go/analysis/multichecker"
	"golang.org/x/tools/go/analysis/passes/unusedresult"

	"github.com/gander-gpu/gander/vet"
)

// The main function of a project's own checker, which also serves as go vet's -vettool.
func Example() {
	multichecker.Main(vet.Analyzer, unusedresult.Analyzer)
}
