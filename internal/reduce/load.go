package reduce

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const ganderPath = "github.com/gander-gpu/gander"

// goCommand runs the go command in the working directory, and gives its output.
func goCommand(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// A pkg is the text of a package whose code a reduced test copies, and does not import.
type pkg struct {
	path  string
	texts []string
}

// universe is what a test is built from.
type universe struct {
	dir      string // of the package under test
	own      []pkg  // each after those that it imports
	fset     *token.FileSet
	imported types.Importer // for all other packages
}

type listed struct {
	ImportPath, Dir, Export string
	GoFiles, CgoFiles       []string
	Module                  *struct{ Main bool }
	DepOnly                 bool
}

func load(ctx context.Context, pattern, tags string) (*universe, error) {
	out, err := goCommand(ctx, "list", "-deps", "-test", "-export", "-tags", tags, "-json=ImportPath,Dir,Export,GoFiles,CgoFiles,Module,DepOnly", "--", pattern)
	if err != nil {
		return nil, err
	}
	u, exports := &universe{fset: token.NewFileSet()}, map[string]string{}
	for list := json.NewDecoder(bytes.NewReader(out)); list.More(); {
		var p listed
		if err := list.Decode(&p); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		path, _, _ := strings.Cut(p.ImportPath, " ") // the variant for the test comes later, and takes the place
		exports[path] = p.Export
		if !p.DepOnly && u.dir != "" && u.dir != p.Dir {
			return nil, fmt.Errorf("%s names several packages; name the one with the failing test", pattern)
		} else if !p.DepOnly {
			u.dir = p.Dir
		}
		ours := p.Module != nil && p.Module.Main && !strings.HasPrefix(path+"/", ganderPath+"/")
		if p.DepOnly && !ours || len(p.CgoFiles) > 0 || strings.HasSuffix(path, ".test") {
			continue
		}
		own := pkg{path: path}
		for _, name := range p.GoFiles {
			text, err := os.ReadFile(filepath.Join(p.Dir, name))
			if err != nil {
				return nil, err
			}
			own.texts = append(own.texts, string(text))
		}
		u.own = append(slices.DeleteFunc(u.own, func(k pkg) bool { return k.path == path }), own)
	}
	u.imported = importer.ForCompiler(u.fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	return u, nil
}

// A file is checked source.
type file struct {
	*ast.File
	text string
	base token.Pos
	pkg  *types.Package
}

func (f *file) offset(pos token.Pos) int { return int(pos - f.base) }

func (f *file) source(n ast.Node) string { return f.text[f.offset(n.Pos()):f.offset(n.End())] }

// checked is some packages with their types, and what is wrong with them.
type checked struct {
	*types.Info
	files  []*file
	faults []types.Error
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// check fails only for text that does not parse.
func (u *universe) check(packages ...pkg) (*checked, error) {
	c := &checked{Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}}
	done := map[string]*types.Package{}
	config := types.Config{
		Error: func(err error) { c.faults = append(c.faults, err.(types.Error)) }, //nolint:errorlint // as go/types promises
		Importer: importerFunc(func(path string) (*types.Package, error) {
			if done[path] != nil {
				return done[path], nil
			}
			return u.imported.Import(path)
		}),
	}
	for _, k := range packages {
		var trees []*ast.File
		for _, text := range k.texts {
			tree, err := parser.ParseFile(u.fset, "", text, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			// Nothing here asks for lines, and thousands of candidates would fill the set.
			defer u.fset.RemoveFile(u.fset.File(tree.FileStart))
			trees = append(trees, tree)
		}
		done[k.path], _ = config.Check(k.path, u.fset, trees, c.Info) // it returns the first of the faults
		for i, tree := range trees {
			c.files = append(c.files, &file{tree, k.texts[i], tree.FileStart, done[k.path]})
		}
	}
	return c, nil
}
