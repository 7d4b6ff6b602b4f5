package gander_test

import (
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/gander-gpu/gander/internal/importtest"
)

// TestImportsPointDown holds the public packages, and all that they import, to the table in docs/architecture.md.
func TestImportsPointDown(t *testing.T) {
	const module = "github.com/gander-gpu/gander"
	rows, folder := map[string]int{}, regexp.MustCompile("`(.*?)`|the root")
	table, _, _ := strings.Cut(string(must(os.ReadFile("docs/architecture.md"))(t)), "\n## ")
	patterns := []string{"-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`}
	for row, cells := range regexp.MustCompile(`(?m)^\|(.*?)\|`).FindAllString(table, -1) {
		for _, match := range folder.FindAllStringSubmatch(cells, -1) {
			pkg := path.Join(module, match[1])
			if rows[pkg] = row; !strings.Contains(pkg, "/internal/") {
				patterns = append(patterns, pkg)
			}
		}
	}
	rowOf := func(pkg string) (row int, ours bool) {
		for dir := pkg; dir == module && pkg == module || strings.HasPrefix(dir, module+"/"); dir = path.Dir(dir) {
			if row, listed := rows[dir]; listed {
				return row, true
			}
		}
		if strings.HasPrefix(pkg, module) {
			t.Fatalf("the table has no row for %s", pkg)
		}
		return 0, false
	}

	imports := 0
	for line := range strings.Lines(importtest.List(t, patterns...)) {
		paths := strings.Fields(line)
		from, _ := rowOf(paths[0])
		for _, imported := range paths[1:] {
			if to, ours := rowOf(imported); ours {
				if imports++; to < from {
					t.Errorf("%s imports %s, which the table has above it", paths[0], imported)
				}
			}
		}
	}
	if imports < 100 {
		t.Errorf("only %d imports were checked", imports)
	}
}
