package refusaltest

import (
	"bytes"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/gander-gpu/gander/internal/gotype"
	"github.com/gander-gpu/gander/vet"
)

var long = flag.Bool("long", false, "also compare the refusals with what vet reports")

// TestVetAgrees finds that vet, given this package's source, reports the errors of its launches and no others.
func TestVetAgrees(t *testing.T) {
	if !*long {
		t.Skip("needs the flag -long")
	}
	for _, test := range []func(*testing.T){
		TestLanguage, TestCallPaths, TestSourceOutOfReach, TestOnlyReachableCodeIsRefused, TestLimits, TestLimitsOfInlining, TestVariables,
	} {
		test(t)
	}
	refused[earlyLaunch.Error()] = true

	unsilenced := func(fset *token.FileSet, name string, text []byte) (*ast.File, error) {
		return parser.ParseFile(fset, name, bytes.ReplaceAll(text, []byte("//gander:novet"), []byte("//")), parser.ParseComments)
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Tests: true, ParseFile: unsilenced}, ".")
	if err != nil {
		t.Fatal(err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{vet.Analyzer}, loaded, nil)
	if err != nil {
		t.Fatal(err)
	}
	missed := maps.Clone(refused)
	for _, action := range graph.Roots {
		for _, d := range action.Diagnostics {
			// What has no place in this package is reported whole, at the launch.
			placed := gotype.Position(action.Package.Fset, d.Pos).String() + ": " + d.Message
			if !refused[placed] && !refused[d.Message] {
				t.Errorf("no launch gives %s", placed)
			}
			delete(missed, placed)
			delete(missed, d.Message)
		}
	}
	for text := range missed {
		t.Errorf("vet does not report %s", text)
	}
	t.Logf("%d refusals", len(refused))
}
