package std

import (
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"strings"
	"testing"

	"github.com/gander-gpu/gander/internal/registry"
)

// TestDeclarations holds each stand-in's exported names to those of the standard package.
func TestDeclarations(t *testing.T) {
	files := token.NewFileSet()
	standard := importer.ForCompiler(files, "gc", nil)
	for path, complete := range map[string]bool{
		"math": false, "math/bits": true, "math/cmplx": true, "cmp": true, "iter": false, "slices": false,
	} {
		theirs, err := standard.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		ours := declarations(t, files, path)
		for _, name := range theirs.Scope().Names() {
			want, got := theirs.Scope().Lookup(name), ours.Lookup(name)
			_, isConstant := want.(*types.Const)
			switch {
			case !want.Exported():
			case got == nil && (complete || isConstant):
				t.Errorf("%s.%s is missing", path, name)
			case got != nil && !sameDeclaration(got, want):
				t.Errorf("got %v, want %v", got, want)
			}
		}
		for _, name := range ours.Names() {
			if token.IsExported(name) && theirs.Scope().Lookup(name) == nil {
				t.Errorf("%s.%s is not in the standard package", path, name)
			}
		}
	}
}

// sameDeclaration leaves generic signatures to the stand-ins' own tests, which instantiate them.
func sameDeclaration(got, want types.Object) bool {
	if c, ok := want.(*types.Const); ok {
		return types.Identical(got.Type(), want.Type()) && constant.Compare(got.(*types.Const).Val(), token.EQL, c.Val())
	}
	signature, ok := want.Type().(*types.Signature)
	return !ok || signature.TypeParams() != nil || types.Identical(got.Type(), signature)
}

func declarations(t *testing.T, files *token.FileSet, path string) *types.Scope {
	source := registry.All()[path]
	names, err := fs.Glob(source, "*.go")
	if err != nil {
		t.Fatal(err)
	}
	var syntax []*ast.File
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, err := fs.ReadFile(source, name)
		if err != nil {
			t.Fatal(err)
		}
		file, err := parser.ParseFile(files, name, text, 0)
		if err != nil {
			t.Fatal(err)
		}
		syntax = append(syntax, file)
	}
	// The names and signatures that matter here need no imports, so those are left unresolved.
	config := types.Config{IgnoreFuncBodies: true, Error: func(error) {}}
	checked, _ := config.Check(path, files, syntax, nil)
	return checked.Scope()
}
