package batch

import (
	"errors"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"

	"github.com/gander-gpu/gander/internal/kernelgen"
)

// A Checker type-checks kernels, which is far quicker than building them.
type Checker struct {
	files    *token.FileSet
	importer types.Importer
}

// NewChecker returns a Checker that takes imported packages from the go command's cache.
func NewChecker() *Checker {
	files := token.NewFileSet()
	return &Checker{files, importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) {
		export, err := goCommand("", "list", "-export", "-f", "{{.Export}}", path)
		if err != nil {
			return nil, err
		}
		return os.Open(export)
	})}
}

// Check returns the reasons why k does not compile, joined.
func (c *Checker) Check(k *kernelgen.Kernel) error {
	file, err := parser.ParseFile(c.files, k.Name+".go", k.Source(), parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	var faults []error
	config := types.Config{Importer: c.importer, Error: func(err error) { faults = append(faults, err) }}
	_, _ = config.Check("kernels", c.files, []*ast.File{file}, nil) // It returns the first of faults.
	return errors.Join(faults...)
}
