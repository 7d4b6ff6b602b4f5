package source

import (
	"embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"iter"
	"strconv"
	"strings"
)

// module is the prefix of Gander's own import paths.
const module = "github.com/gander-gpu/gander"

// pkg is a package that was imported or asked for.
type pkg struct {
	path  string
	fsys  fs.FS  // nil if the package is not registered
	dir   string // as the runtime spells it, if known
	types *types.Package

	loaded  bool
	err     *Error // why loading failed
	files   []*file
	decls   []*decl            // in source order
	scope   map[string]*decl   // by package-level name
	methods map[string][]*decl // by the name of the receiver's type
	locals  map[string][]localType

	imports map[*pkg]bool   // the packages that its checked declarations rest on
	awaited map[string]bool // the names that other packages have asked for
}

// file is a parsed file of a package.
type file struct {
	pkg     *pkg
	name    string
	syntax  *ast.File
	imports map[string][]*ast.ImportSpec // by local name; only "." can have several
}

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
			if entry.IsDir() || !p.build.admitsName(k.path, h.name) {
				continue
			}
			if h.text, err = fs.ReadFile(k.fsys, h.name); err != nil {
				yield(h, err)
				return
			}
			// A file that fails here is either excluded, or fails again when it is parsed in full.
			const mode = parser.ImportsOnly | parser.ParseComments | parser.SkipObjectResolution
			h.syntax, _ = parser.ParseFile(token.NewFileSet(), h.name, h.text, mode)
			if !h.syntax.Package.IsValid() || !p.build.admitsClause(k.path, h.name, h.syntax) {
				continue
			}
			h.satisfied = p.build.satisfies(h.syntax)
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
		return &Error{Reason: unregistered(k.path)}
	}
	var built map[string]bool
	if p.build.listed && (k.path == "main" || strings.HasPrefix(k.path, listedPath)) {
		built = filesWithCode(k.path)
	}
	for h, err := range p.headers(k) {
		if err != nil {
			return &Error{Reason: fmt.Sprintf("cannot read the source of package %s: %v", k.path, err)}
		}
		if !h.satisfied && !built[h.name] || h.syntax.Name.Name != k.types.Name() {
			continue
		}
		syntax, err := p.parseFile(h.name, h.text)
		if err != nil && (built == nil || built[h.name]) {
			return &Error{Reason: fmt.Sprintf("cannot parse the source of package %s: %v", k.path, err)}
		} else if err == nil {
			f := &file{pkg: k, name: h.name, syntax: syntax}
			k.files = append(k.files, f)
			p.files[p.Fset.File(syntax.Package)] = f
		}
	}
	if !k.complete() {
		return &Error{Reason: incomplete(k.path)}
	}
	if built != nil {
		return p.dropUnlisted(k, built)
	}
	return nil
}

func (p *Program) parseFile(name string, text []byte) (*ast.File, error) {
	return parser.ParseFile(p.Fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
}

// complete reports whether k has registered all its files.
//
// The binary cannot tell: a file that redefines min or float32 may leave no trace in it. But the
// source can, for it holds the directive that embedded it. Gander's own packages may list their
// files, to leave their tests out; a test compares those lists with the directories.
func (k *pkg) complete() bool {
	if _, embedded := k.fsys.(embed.FS); !embedded || isStandard(k.path) || k.own() {
		return len(k.files) > 0
	}
	for _, f := range k.files {
		for _, group := range f.syntax.Comments {
			for _, c := range group.List {
				if embedsAll(c.Text) {
					return true
				}
			}
		}
	}
	return false
}

func (k *pkg) own() bool { return strings.HasPrefix(k.path+"/", module+"/") }

// embedsAll reports whether a comment is a directive that embeds every Go file of its directory.
func embedsAll(comment string) bool {
	if !strings.HasPrefix(comment, "//go:embed") {
		return false
	}
	for pattern := range strings.FieldsSeq(comment) {
		switch strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:") {
		case "*.go", "*.*", "*":
			return true
		}
	}
	return false
}

// dropUnlisted serves "go run a.go", which embeds files that it does not build. Those with code in
// the binary were built. Another is dropped if it could not have been built with them, and is harmless
// otherwise, unless it gives a predeclared name a new meaning or initialises something.
func (p *Program) dropUnlisted(k *pkg, built map[string]bool) *Error {
	declarers := map[string][]*file{}
	for _, f := range k.files {
		for _, d := range f.declarations() {
			for _, id := range d.names() {
				declarers[id.Name] = append(declarers[id.Name], f)
			}
		}
	}
	excluded := func(f *file) bool {
		for _, d := range f.declarations() {
			for _, id := range d.names() {
				for _, other := range declarers[id.Name] {
					if built[other.name] {
						return true
					}
				}
			}
		}
		return false
	}
	var kept []*file
	doubtful := map[string]bool{}
	for _, f := range k.files {
		if !built[f.name] {
			if excluded(f) {
				continue
			}
			for _, d := range f.declarations() {
				unsafe := d.isInit()
				for _, id := range d.names() {
					unsafe = unsafe || doubtful[id.Name] || types.Universe.Lookup(id.Name) != nil
					doubtful[id.Name] = true
				}
				if unsafe {
					return p.errorf(d.node.Pos(), "cannot tell whether %s is part of this program; "+
						"build the package (go run .), not a list of its files", f.name)
				}
			}
		}
		kept = append(kept, f)
	}
	k.files = kept
	return nil
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return path
}

// isStandard reports whether an import path is one of the standard library's that kernels may use.
func isStandard(path string) bool {
	switch path {
	case "cmp", "iter", "math", "math/bits", "math/cmplx":
		return true
	}
	return false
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
