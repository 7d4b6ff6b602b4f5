package reduce

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Names in every reduced test.
const (
	testName   = "TestReduced"
	sourceName = "embedded"
)

const preamble = `package reduced

import (
%s)

//go:embed *.go
var ` + sourceName + ` embed.FS

func init() { gander.Register(` + sourceName + `) }
`

var (
	qualifier = regexp.MustCompile("\x00([^\x00]*)\x00")
	directive = regexp.MustCompile(`^//(gander:|go:embed )`)
)

// withTest adds a test function to the file that declares another. The body is a worker's Code.
func (u *universe) withTest(packages []pkg, beside, name, body string) ([]pkg, error) {
	c, err := u.check(packages...)
	if err != nil {
		return nil, err
	}
	needed, _ := c.reach(beside)
	i := slices.IndexFunc(needed, func(u *unit) bool { return u.names[0].Name == beside })
	if i < 0 {
		return nil, fmt.Errorf("cannot find the source of %s", beside)
	}
	f, aliases, imports := needed[i].file, map[string]string{}, ""
	code := qualifier.ReplaceAllStringFunc("\nfunc "+name+"(t *\x00testing\x00T) {\n"+body+"\n}\n", func(marked string) string {
		path := strings.Trim(marked, "\x00")
		if aliases[path] == "" && path != f.pkg.Path() {
			aliases[path] = fmt.Sprintf("%sImport%d.", name, len(aliases))
			imports += fmt.Sprintf("; import %s %q", strings.TrimSuffix(aliases[path], "."), path)
		}
		return aliases[path]
	})
	packages = slices.Clone(packages)
	for i, k := range packages {
		if at := slices.Index(k.texts, f.text); at >= 0 && k.path == f.pkg.Path() {
			packages[i].texts = slices.Clone(k.texts)
			packages[i].texts[at] = f.text[:f.offset(f.Name.End())] + imports + f.text[f.offset(f.Name.End()):] + code
		}
	}
	return packages, nil
}

// flatten copies a test function, and all that it needs of the packages, into one file.
func (u *universe) flatten(packages []pkg, test string) (*program, error) {
	c, err := u.check(packages...)
	if err != nil {
		return nil, err
	}
	if len(c.faults) > 0 {
		return nil, fmt.Errorf("the test does not type-check: %s", c.faults[0].Msg)
	}
	imports, code := c.merged(test)
	return u.formatted(fmt.Sprintf(preamble, imports) + code)
}

// merged gives the declarations that a test needs, with the test last, and the lines of their imports.
func (c *checked) merged(test string) (string, string) {
	needed, _ := c.reach(test)
	n := &namer{checked: c, test: test, objects: map[types.Object]string{}, locals: map[string]*types.Package{}}
	n.imports = map[string]string{"embed": "embed", ganderPath: "gander"}
	n.taken = map[string]bool{"embed": true, "gander": true, sourceName: true, testName: true}
	for _, unit := range needed {
		n.noteLocals(unit)
	}
	var code, last strings.Builder
	for _, unit := range needed {
		if text := n.copy(unit); unit.names[0].Name == test {
			last.WriteString(text)
		} else {
			code.WriteString(text)
		}
	}
	var imports strings.Builder
	for _, path := range slices.Sorted(maps.Keys(n.imports)) {
		if name := n.imports[path]; !strings.HasSuffix("/"+path, "/"+name) {
			imports.WriteString(name + " ")
		}
		imports.WriteString(strconv.Quote(path) + "\n")
	}
	return imports.String(), code.String() + last.String()
}

// namer gives the objects of several packages, and their imports, names that can share one file.
type namer struct {
	*checked
	test    string
	objects map[types.Object]string
	imports map[string]string // by path
	taken   map[string]bool
	// locals gives the package in which a name is declared inside a function, or nil if in several.
	locals map[string]*types.Package
}

func (n *namer) noteLocals(u *unit) {
	for _, id := range identifiers(u.Node) {
		if obj := n.Defs[id]; obj != nil && obj.Parent() != nil && n.global(id) == nil {
			if other, seen := n.locals[id.Name]; !seen {
				n.locals[id.Name] = obj.Pkg()
			} else if other != obj.Pkg() {
				n.locals[id.Name] = nil
			}
		}
	}
}

// fresh gives a name like want. A local name of the package home may be the same: it was no obstacle before.
func (n *namer) fresh(want string, home *types.Package) string {
	for name, i := want, 2; ; name, i = fmt.Sprint(want, i), i+1 {
		if in, local := n.locals[name]; !n.taken[name] && (!local || in == home && name == want && home != nil) {
			n.taken[name] = true
			return name
		}
	}
}

func (n *namer) name(obj types.Object) string {
	switch path := obj.Pkg().Path(); {
	case !n.owns(obj):
		if n.imports[path] == "" {
			n.imports[path] = n.fresh(obj.Pkg().Name(), nil)
		}
		return n.imports[path] + "." + obj.Name()
	case obj.Name() == n.test:
		return testName
	case n.objects[obj] == "" && strings.HasPrefix(obj.Name(), "Test"): // or the go command would run it
		n.objects[obj] = n.fresh("t"+obj.Name()[1:], nil)
	case n.objects[obj] == "":
		n.objects[obj] = n.fresh(obj.Name(), obj.Pkg())
	}
	return n.objects[obj]
}

// copy gives the text of a unit with the new names, and with no comments but its directives.
func (n *namer) copy(u *unit) string {
	f := u.file
	var edits cut
	ast.Inspect(u.Node, func(node ast.Node) bool {
		id, _ := node.(*ast.Ident)
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if x, ok := selector.X.(*ast.Ident); ok && is[*types.PkgName](n.Uses[x]) {
				id = selector.Sel
			}
		}
		if id != nil && n.global(id) != nil {
			edits = append(edits, f.replace(node, n.name(n.global(id))))
		}
		return id == nil
	})
	for _, group := range f.Comments {
		if u.Pos() <= group.Pos() && group.End() <= u.End() {
			edits = append(edits, f.replace(group, " "))
		}
	}
	edits = append(edits, edit{0, f.offset(u.Pos()), ""}, edit{f.offset(u.End()), len(f.text), ""})
	lines := []string{""}
	for i := 0; u.doc != nil && i < len(u.doc.List); i++ {
		if line := u.doc.List[i].Text; directive.MatchString(line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(append(lines, u.keyword+edits.apply(f.text, false), ""), "\n")
}

func is[T any](x any) bool {
	_, ok := x.(T)
	return ok
}
