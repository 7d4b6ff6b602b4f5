// Package report lets test programs show what package source makes of them.
package report

import (
	"embed"
	"fmt"
	"go/ast"
	"go/types"
	"reflect"

	"github.com/gander-gpu/gander/internal/registry"
	"github.com/gander-gpu/gander/internal/source"
)

// Register registers the calling package.
func Register(files embed.FS) { registry.Add(registry.Caller(1), files) }

// Print prints a function's name and the objects that its body uses, or why it is refused.
func Print(fn any) {
	p := source.New(registry.All)
	ref, err := p.Find(reflect.ValueOf(fn))
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Print(ref.Func.Name)
	for n := range ast.Preorder(ref.Func.Lit.Body) {
		if id, ok := n.(*ast.Ident); ok {
			fmt.Print("; ", types.ObjectString(p.Info.Uses[id], (*types.Package).Name))
		}
	}
	fmt.Println()
}
