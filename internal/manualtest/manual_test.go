package manualtest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var checkout = os.DirFS("../..")

// files gives the text of each file that matches one of the patterns, by its path.
func files(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, pattern := range patterns {
		names, err := fs.Glob(checkout, pattern)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range names {
			text, err := fs.ReadFile(checkout, name)
			if err != nil {
				t.Fatal(err)
			}
			texts[name] = strings.ReplaceAll(string(text), "\r\n", "\n")
		}
	}
	return texts
}

var fenced = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

func prose(page string) string { return fenced.ReplaceAllString(page, "") }

// eachMatch calls check with the submatches of a pattern in what part gives of each page.
func eachMatch(t *testing.T, pattern *regexp.Regexp, part func(string) string, check func(page string, match []string)) {
	t.Helper()
	found := false
	for name, text := range files(t, "*.md", "docs/*.md", "examples/*.md") {
		for _, match := range pattern.FindAllStringSubmatch(part(text), -1) {
			found = true
			check(name, match)
		}
	}
	if !found {
		t.Errorf("no page has a match of %v", pattern)
	}
}

func whole(page string) string { return page }

// unaligned drops what gofmt changes when lines move: indentation and the alignment of comments.
func unaligned(code string) string {
	var out strings.Builder
	for line := range strings.Lines(code) {
		out.WriteString("\n" + strings.Join(strings.Fields(line), " "))
	}
	return out.String() + "\n"
}

func TestGoIsTakenFromCodeThatRuns(t *testing.T) {
	example := regexp.MustCompile(`(?ms)^func Example.*?^}$`)
	var sources []string
	for _, text := range files(t, "*_test.go", "*/*_test.go", "examples/*/*.go", "cmd/gander/testdata/*.txtar") {
		sources = append(sources, unaligned(example.ReplaceAllStringFunc(text, func(code string) string {
			if !strings.Contains(code, "// Output:") { // go test only compiles it
				return "\x00"
			}
			return code
		})))
	}
	eachMatch(t, fenced, whole, func(page string, match []string) {
		code := unaligned(match[2])
		if match[1] == "go" && !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, code) }) {
			t.Errorf("%s: no Example, test or example program has these lines in a row; put them in one:\n%s", page, match[2])
		}
	})
}

func TestNamesExist(t *testing.T) {
	declared := map[string]map[string]bool{} // by package
	for name, text := range files(t, "*.go", "*/*.go") {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		if declared[file.Name.Name] == nil {
			declared[file.Name.Name] = map[string]bool{}
		}
		names := declared[file.Name.Name]
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				names[n.Name.Name] = names[n.Name.Name] || n.Recv == nil
				return false
			case *ast.TypeSpec:
				names[n.Name.Name] = true
			case *ast.ValueSpec:
				for _, id := range n.Names {
					names[id.Name] = true
				}
			}
			return true
		})
	}
	eachMatch(t, regexp.MustCompile(`\b([a-z]+)\.([A-Z]\w*)`), prose, func(page string, match []string) {
		if names := declared[match[1]]; names != nil && !names[match[2]] {
			t.Errorf("%s: there is no %s", page, match[0])
		}
	})
}

// anchors gives the names by which GitHub lets a link point at the headings of a page.
func anchors(page string) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(prose(page), -1) {
		words := regexp.MustCompile(`[^\pL\pN_ -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func TestLinksResolve(t *testing.T) {
	code := regexp.MustCompile("`[^`]*`")
	withoutCode := func(page string) string { return code.ReplaceAllString(prose(page), "") }
	eachMatch(t, regexp.MustCompile(`\]\(([^():#]*)(?:#([^()]*))?\)`), withoutCode, func(page string, match []string) {
		target, anchor := page, match[2]
		if match[1] != "" {
			target = path.Join(path.Dir(page), match[1])
		}
		if _, err := fs.Stat(checkout, target); err != nil {
			t.Errorf("%s: %v", page, err)
		} else if anchor != "" && !slices.Contains(anchors(files(t, target)[target]), anchor) {
			t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
		}
	})
}
