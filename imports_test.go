package gander_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander/internal/importtest"
)

// TestLibraryImportsLittle keeps what only tools and tests need out of users' programs.
func TestLibraryImportsLittle(t *testing.T) {
	const module = "github.com/gander-gpu/gander"
	heavy := []string{"gonum.org/", "github.com/spf13/", "golang.org/x/tools/", "github.com/rogpeppe/", "testing/"}
	allowed := map[string]string{module + "/gonum": "gonum.org/", module + "/vet": "golang.org/x/tools/", module + "/gandertest": "testing/"}

	list := importtest.List(t, "-f", `{{if ne .Name "main"}}{{.ImportPath}} {{join .Deps " "}}{{end}}`, "./...")
	checked := 0
	for line := range strings.Lines(list) {
		paths := strings.Fields(line)
		if len(paths) == 0 || strings.Contains(paths[0], "/internal") || strings.HasPrefix(paths[0], module+"/bench") {
			continue
		}
		checked++
		for _, prefix := range heavy {
			i := slices.IndexFunc(paths[1:], func(path string) bool { return strings.HasPrefix(path+"/", prefix) })
			if (i >= 0) != (allowed[paths[0]] == prefix) {
				t.Errorf("whether %s depends on %s is %v", paths[0], prefix, i >= 0)
			}
		}
	}
	if checked < 5 {
		t.Errorf("go list gave only %d public packages", checked)
	}
}
