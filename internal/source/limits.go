package source

import (
	"go/ast"
)

// Limits on source. They are checked before the work that they bound.
const (
	maxPackageSize = 16 << 20 // bytes
	maxFuncSize    = 1 << 20
	maxBlockDepth  = 256
	// maxSyntaxDepth bounds expressions, where each operator of a chain is a level.
	maxSyntaxDepth = 10_000
)

// excess says why a function is too large for a kernel, or is nil.
func (p *Program) excess(name string, function ast.Node) error {
	if size := function.End() - function.Pos(); size > maxFuncSize {
		return p.errorf(function.Pos(), "%s has %d bytes of source, and a function may have %d; split it, or move its data to a package-level variable", name, size, maxFuncSize)
	}
	var err error
	var path []ast.Node
	blocks := 0
	ast.Inspect(function, func(n ast.Node) bool {
		switch {
		case n == nil:
			if _, ok := path[len(path)-1].(*ast.BlockStmt); ok {
				blocks--
			}
			path = path[:len(path)-1]
			return true
		case err != nil:
			return false
		}
		if _, ok := n.(*ast.BlockStmt); ok {
			blocks++
		}
		if path = append(path, n); blocks > maxBlockDepth {
			err = p.errorf(n.Pos(), "%s nests blocks more than %d deep; return early, or use a switch", name, maxBlockDepth)
		} else if len(path) > maxSyntaxDepth {
			err = p.errorf(n.Pos(), "%s has a chain of more than %d operators, calls or else-ifs; split it into several statements", name, maxSyntaxDepth)
		}
		return true
	})
	return err
}
