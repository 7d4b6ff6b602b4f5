package source

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/gander-gpu/gander/internal/registry"
)

// module is the prefix of Gander's own import paths.
const module = "github.com/gander-gpu/gander"

// pkg is a package that was imported or asked for.
type pkg struct {
	path  string
	fsys  fs.FS  // nil if the package is not registered
	dir   string // as the runtime spells it, if known
	types *types.Package

	origin   registry.Files
	standard bool // the path is one of the standard library's

	loaded  bool
	err     *Error // why loading failed
	files   []*file
	decls   []*decl            // in source order
	scope   map[string]*decl   // by package-level name
	methods map[string][]*decl // by the name of the receiver's type
	locals  map[string][]localType

	checker *types.Checker  // has seen all its package-level types
	imports map[*pkg]bool   // the packages that its checked declarations rest on
	waiting int             // how many of its batches are waiting for their imports
	awaited map[string]bool // the names that those imports have asked for in turn
}

// file is a parsed file of a package.
type file struct {
	pkg     *pkg
	name    string
	syntax  *ast.File
	imports map[string][]*ast.ImportSpec // by local name; only "." can have several
}

// own reports whether k is one of Gander's packages.
func (k *pkg) own() bool { return strings.HasPrefix(k.path+"/", module+"/") }

// standIn reports whether k is Gander's version of a standard package.
func (k *pkg) standIn() bool { return k.fsys != nil && k.standard }

// header is the start of a file that could belong to a package.
type header struct {
	name      string
	text      []byte
	syntax    *ast.File // as far as the imports
	satisfied bool      // the build meets its constraints
}

// headers lists the files that name and package clause allow in k, in the order of their names.
func (p *Program) headers(k *pkg) iter.Seq2[header, error] {
	return func(yield func(header, error) bool) {
		entries, err := fs.ReadDir(k.fsys, ".")
		if err != nil {
			yield(header{}, err)
			return
		}
		for _, entry := range entries {
			h := header{name: entry.Name()}
			if entry.IsDir() || !k.origin.Built && !p.build.admitsName(k.path, h.name) {
				continue
			}
			if h.text, err = fs.ReadFile(k.fsys, h.name); err != nil {
				yield(h, err)
				return
			}
			// A file that fails here is either excluded, or fails again when it is parsed in full.
			const mode = parser.ImportsOnly | parser.ParseComments | parser.SkipObjectResolution
			h.syntax, _ = parser.ParseFile(token.NewFileSet(), h.name, h.text, mode)
			if !h.syntax.Package.IsValid() || !k.origin.Built && !p.build.admitsClause(k.path, h.name, h.syntax) {
				continue
			}
			h.satisfied = k.origin.Built || p.build.satisfies(h.syntax)
			if !yield(h, nil) {
				return
			}
		}
	}
}

// packageName returns the name in k's package clauses, or fallback if it has none.
func (p *Program) packageName(k *pkg, fallback string) string {
	if k.path == "main" {
		return "main"
	}
	for h, err := range p.headers(k) {
		if err == nil && h.satisfied {
			return h.syntax.Name.Name
		}
	}
	return fallback
}

// parse reads the files of k that are part of this binary.
func (p *Program) parse(k *pkg) *Error {
	if k.fsys == nil {
		return &Error{Reason: p.unregistered(k)}
	}
	if k.origin.Verify != nil {
		if err := k.origin.Verify(); err != nil {
			return &Error{Reason: err.Error()}
		}
	}
	var built map[string]bool
	if p.build.listed && (k.path == "main" || strings.HasPrefix(k.path, listedPath)) {
		built = filesWithCode(k.path)
	}
	var admitted []header
	size := 0
	for h, err := range p.headers(k) {
		if err != nil {
			return &Error{Reason: fmt.Sprintf("cannot read the source of package %s: %v", k.path, err)}
		}
		if !h.satisfied && !built[h.name] || h.syntax.Name.Name != k.types.Name() {
			continue
		}
		if admitted, size = append(admitted, h), size+len(h.text); size > maxPackageSize {
			return &Error{Reason: fmt.Sprintf("package %s has more than %d MiB of source; move its kernels to a package of their own", k.path, maxPackageSize>>20)}
		}
	}
	for _, h := range admitted {
		syntax, err := p.parseFile(h.name, h.text)
		if err != nil && (built == nil || built[h.name]) {
			return &Error{Reason: fmt.Sprintf("cannot parse the source of package %s: %v", k.path, err)}
		} else if err == nil {
			f := &file{pkg: k, name: h.name, syntax: syntax}
			k.files = append(k.files, f)
			p.files[p.Fset.File(syntax.Package)] = f
		}
	}
	slices.SortStableFunc(k.files, func(a, b *file) int { return a.stage() - b.stage() })
	if !k.complete() {
		return &Error{Reason: incomplete(k.path)}
	}
	if built != nil {
		return p.dropUnlisted(k, built)
	}
	return nil
}

// parseFile parses a file so that its positions name files without their directories.
func (p *Program) parseFile(name string, text []byte) (*ast.File, error) {
	const mode = parser.ParseComments | parser.SkipObjectResolution
	syntax, err := parser.ParseFile(p.Fset, name, text, mode)
	if err != nil {
		return nil, err
	}
	parsed, size := p.Fset.File(syntax.Package), len(text)
	for _, group := range slices.Backward(syntax.Comments) {
		for _, c := range slices.Backward(group.List) {
			if slash := strings.LastIndexByte(c.Text[:len(c.Text)-1], '/'); slash > 1 && strings.HasPrefix(c.Text[2:], "line ") {
				at := parsed.Offset(c.Pos())
				text = slices.Concat(text[:at+len("//line ")], text[at+slash+1:])
			}
		}
	}
	if len(text) == size {
		return syntax, nil
	}
	p.Fset.RemoveFile(parsed)
	return parser.ParseFile(p.Fset, name, text, mode)
}

// stage orders files as the go command hands them to the compiler, which is how init functions run.
func (f *file) stage() int {
	switch {
	case usesCgo(f.syntax):
		return 2
	case strings.HasSuffix(f.name, "_test.go"):
		return 1
	}
	return 0
}

func usesCgo(f *ast.File) bool {
	return slices.ContainsFunc(f.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == "C" })
}

// directives returns the arguments of each //go:name line of a comment.
func directives(group *ast.CommentGroup, name string) [][]string {
	if group == nil {
		return nil
	}
	var lines [][]string
	for _, c := range group.List {
		if d, ok := ast.ParseDirective(c.Pos(), c.Text); ok && d.Tool == "go" && d.Name == name {
			parsed, _ := d.ParseArgs() // the compiler has accepted them
			var args []string
			for _, arg := range parsed {
				args = append(args, arg.Arg)
			}
			lines = append(lines, args)
		}
	}
	return lines
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return path
}

// guessName returns the name that a package with the given path has by convention.
func guessName(path string) string {
	elems := strings.Split(path, "/")
	name := elems[len(elems)-1]
	if len(elems) > 1 && len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" {
		name = elems[len(elems)-2]
	}
	name = strings.TrimPrefix(name, "go-")
	if i := strings.IndexAny(name, ".-"); i > 0 {
		name = name[:i]
	}
	return name
}
