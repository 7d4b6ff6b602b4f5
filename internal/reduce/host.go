package reduce

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// deviceCode gives the bodies of the functions that only kernels run. A running worker can judge a cut
// in those, as it compiles them from source; it runs the host's code as the binary has it.
func (p *program) deviceCode() (bodies []edit) {
	decls, host := map[types.Object]*ast.FuncDecl{}, map[*ast.FuncDecl]bool{}
	for _, decl := range p.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
			decls[p.Defs[fn.Name]] = fn
		}
	}
	var runsOnHost func(fn *ast.FuncDecl)
	runsOnHost = func(fn *ast.FuncDecl) {
		if fn == nil || host[fn] {
			return
		}
		host[fn] = true
		passed := map[ast.Node]bool{} // to Gander, to compile
		ast.Inspect(fn.Body, func(n ast.Node) bool {
			if literal, ok := n.(*ast.FuncLit); ok && passed[n] {
				bodies = append(bodies, p.replace(literal.Body, ""))
			} else if call, ok := n.(*ast.CallExpr); ok && p.callsGander(call) {
				for _, arg := range call.Args {
					sig, _ := p.TypeOf(arg).Underlying().(*types.Signature)
					passed[arg] = sig != nil && !strings.Contains(sig.Params().String(), ganderPath+".Device")
				}
			} else if id, ok := n.(*ast.Ident); ok && !passed[n] {
				if callee, ok := p.Uses[id].(*types.Func); ok {
					runsOnHost(decls[callee.Origin()])
				}
			}
			return !passed[n]
		})
	}
	for _, fn := range decls {
		if fn.Name.Name == testName || fn.Name.Name == "init" {
			runsOnHost(fn)
		}
	}
	for _, fn := range decls {
		if !host[fn] {
			bodies = append(bodies, p.replace(fn.Body, ""))
		}
	}
	return bodies
}

func (p *program) callsGander(call *ast.CallExpr) bool {
	return slices.ContainsFunc(identifiers(call.Fun), func(id *ast.Ident) bool {
		fn, ok := p.Uses[id].(*types.Func)
		return ok && fn.Pkg() != nil && strings.HasPrefix(fn.Pkg().Path()+"/", ganderPath+"/")
	})
}

// within reports whether each edit lies inside one of the bodies.
func (c cut) within(bodies []edit) bool {
	return !slices.ContainsFunc(c, func(e edit) bool {
		return !slices.ContainsFunc(bodies, func(body edit) bool { return body.from < e.from && e.to < body.to })
	})
}
