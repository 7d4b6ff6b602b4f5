package reduce

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// cutter lists the cuts that may make a program smaller. Many will not compile.
type cutter struct {
	*program
	// statements remove code, the longest runs first. The others are listed from the end of the file back,
	// as an operand that a late statement drops takes with it all that computed it.
	statements, operands, details []cut
}

func (p *program) cuts() *cutter {
	c := &cutter{program: p}
	for _, decl := range p.Decls {
		if p.isPreamble(decl) {
			continue
		}
		ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
			c.statement(n)
			c.signature(n)
			if e, ok := n.(ast.Expr); ok {
				c.expression(e, stack[len(stack)-1])
			}
			return true
		})
	}
	slices.SortStableFunc(c.statements, func(a, b cut) int { return b.saving() - a.saving() })
	for _, list := range [][]cut{c.operands, c.details} {
		slices.SortStableFunc(list, func(a, b cut) int { return b[0].to - a[0].to })
	}
	return c
}

// runs offers to remove a list of statements, its halves, their halves and so on. Declarations stay
// until nothing uses them.
func (c *cutter) runs(list []ast.Stmt) {
	list = slices.DeleteFunc(slices.Clone(list), func(s ast.Stmt) bool {
		assign, _ := s.(*ast.AssignStmt)
		return is[*ast.DeclStmt](s) || is[*ast.EmptyStmt](s) || assign != nil && assign.Tok == token.DEFINE
	})
	if len(list) == 0 {
		return
	}
	var all cut
	for _, s := range list {
		all = append(all, c.replace(s, ""))
	}
	if c.statements = append(c.statements, all); len(list) > 1 {
		c.runs(list[:len(list)/2])
		c.runs(list[len(list)/2:])
	}
}

// unwrap offers the inside of a block in the place of a statement that holds it, after some statements of its own.
func (c *cutter) unwrap(s ast.Stmt, block *ast.BlockStmt, first string) {
	c.operands = append(c.operands,
		cut{c.span(block.Rbrace, s.End(), ""), c.span(s.Pos(), block.Lbrace+1, first)},
		cut{c.span(block.Rbrace, s.End(), "};"), c.span(s.Pos(), block.Lbrace+1, "{"+first+";")})
}

func (c *cutter) prefix(init ast.Stmt) string {
	if init == nil {
		return ""
	}
	return c.source(init) + ";"
}

func (c *cutter) statement(n ast.Node) {
	switch s := n.(type) {
	case *ast.BlockStmt:
		c.runs(s.List)
		for _, inner := range s.List {
			if block, ok := inner.(*ast.BlockStmt); ok {
				c.unwrap(block, block, "")
			}
		}
	case *ast.CaseClause:
		c.runs(s.Body)
	case *ast.IfStmt:
		if c.unwrap(s, s.Body, c.prefix(s.Init)); s.Else != nil {
			c.statements = append(c.statements, cut{c.span(s.Body.End(), s.End(), "")}, cut{c.span(s.Pos(), s.Else.Pos(), c.prefix(s.Init))})
		}
	case *ast.ForStmt:
		c.unwrap(s, s.Body, c.prefix(s.Init))
	case *ast.RangeStmt:
		first := ""
		if s.Key != nil && c.source(s.Key) != "_" {
			first = fmt.Sprintf("%s %v 0;", c.source(s.Key), s.Tok)
		}
		if s.Value != nil {
			first += fmt.Sprintf("%s %v %s[0];", c.source(s.Value), s.Tok, c.source(s.X))
		}
		c.unwrap(s, s.Body, first)
	case *ast.SwitchStmt:
		for _, clause := range s.Body.List {
			c.unwrap(s, &ast.BlockStmt{Lbrace: clause.(*ast.CaseClause).Colon, Rbrace: clause.End()}, c.prefix(s.Init))
		}
	case *ast.AssignStmt:
		c.inline(s)
	}
}

// inline offers the value of a variable in the place of each of its uses.
func (c *cutter) inline(s *ast.AssignStmt) {
	const longest = 24
	for i, left := range s.Lhs {
		id, _ := left.(*ast.Ident)
		if id == nil || c.Defs[id] == nil || len(s.Lhs) != len(s.Rhs) || len(c.source(s.Rhs[i])) > longest || strings.Contains(c.source(s.Rhs[i]), "\n") {
			continue
		}
		var uses cut
		for _, use := range identifiers(c.File) {
			if c.Uses[use] == c.Defs[id] {
				uses = append(uses, c.replace(use, c.source(s.Rhs[i])))
			}
		}
		if len(uses) > 0 {
			c.details = append(c.details, uses)
		}
	}
}

// expression offers in the place of a value its operands of the same type, and plain constants.
func (c *cutter) expression(e ast.Expr, parent ast.Node) {
	tv := c.Types[e]
	if assign, ok := parent.(*ast.AssignStmt); !tv.IsValue() || ok && slices.Contains(assign.Lhs, e) {
		return
	}
	list := &c.details
	if _, inner := parent.(ast.Expr); !inner {
		list = &c.operands
	}
	offer := func(text string) { *list = append(*list, cut{c.replace(e, text)}) }
	for _, text := range c.plain(e, tv) {
		offer(text)
	}
	var inside func(outer ast.Node, depth int)
	inside = func(outer ast.Node, depth int) {
		ast.Inspect(outer, func(n ast.Node) bool {
			x, _ := n.(ast.Expr)
			if n == outer || x == nil || !c.Types[x].IsValue() || !types.Identical(c.TypeOf(x), tv.Type) {
				return !is[*ast.FuncLit](n)
			}
			if offer(c.source(x)); depth > 1 {
				inside(x, depth-1)
			}
			return false
		})
	}
	inside(e, 2)
	if literal, ok := e.(*ast.CompositeLit); ok && len(literal.Elts) > 1 {
		for _, half := range []bool{true, false} {
			c.details = append(c.details, cut{filter(c.file, literal.Elts, func(i int) bool { return i < len(literal.Elts)/2 == half })})
		}
	}
}

// plain lists constants that could stand for an expression.
func (c *cutter) plain(e ast.Expr, tv types.TypeAndValue) []string {
	basic, _ := tv.Type.Underlying().(*types.Basic)
	name := types.TypeString(tv.Type, func(p *types.Package) string {
		if p == c.pkg {
			return ""
		}
		return p.Name()
	})
	switch literal := is[*ast.BasicLit](e); {
	case literal && tv.Value.Kind() == constant.Int:
		if n, _ := constant.Int64Val(tv.Value); n > 1 {
			return []string{"1", fmt.Sprint((n + 15) / 16), fmt.Sprint(n / 2)}
		}
	case literal, is[*ast.Ident](e) && tv.Value == nil:
	case tv.Value != nil && basic != nil && basic.Info()&types.IsNumeric != 0:
		return []string{"1", tv.Value.String()}
	case basic == nil && (is[*types.Struct](tv.Type.Underlying()) || is[*types.Array](tv.Type.Underlying())):
		return []string{name + "{}"}
	case basic == nil:
	case basic.Info()&types.IsBoolean != 0:
		return []string{"true", "false"}
	case basic.Kind() == types.Int:
		return []string{"0", "1"}
	case basic.Info()&types.IsComplex != 0:
		return []string{"1i", name + "(1i)"}
	case basic.Info()&types.IsNumeric != 0:
		return []string{"1", name + "(1)"}
	}
	return nil
}

// signature offers to remove the parameters that a function does not use, and the fields that nothing does.
func (c *cutter) signature(n ast.Node) {
	var list *ast.FieldList
	fn, _ := n.(*ast.FuncDecl)
	if s, ok := n.(*ast.StructType); ok {
		list = s.Fields
	} else if fn != nil && fn.Name.Name != testName {
		list = fn.Type.Params
	} else {
		return
	}
	keys, used := map[*ast.Ident]bool{}, map[types.Object]bool{}
	for n := range ast.Preorder(c.File) {
		if pair, ok := n.(*ast.KeyValueExpr); ok && fn == nil {
			id, _ := pair.Key.(*ast.Ident)
			keys[id] = true
		} else if id, ok := n.(*ast.Ident); ok && !keys[id] {
			if v, ok := c.Uses[id].(*types.Var); ok {
				used[v.Origin()] = true
			}
		}
	}
	var kept []string
	var keep []bool
	dropped := map[types.Object]bool{}
	for _, field := range list.List {
		var names []string
		for _, id := range field.Names {
			stays := used[c.Defs[id]] || len(keep) == 0 && strings.HasSuffix(c.source(field.Type), "kernel.Thread")
			if keep, dropped[c.Defs[id]] = append(keep, stays), !stays; stays {
				names = append(names, id.Name)
			}
		}
		if len(names) > 0 || len(field.Names) == 0 {
			kept = append(kept, strings.Join(names, ", ")+" "+c.source(field.Type))
		}
	}
	if !slices.Contains(keep, false) {
		return
	}
	separator := ", "
	if fn == nil {
		separator = "; "
	}
	edits := cut{c.span(list.Opening+1, list.Closing, strings.Join(kept, separator))}
	for n := range ast.Preorder(c.File) {
		if call, ok := n.(*ast.CallExpr); ok && fn != nil {
			edits = append(edits, c.withoutArguments(call, c.Defs[fn.Name], keep)...)
		} else if literal, ok := n.(*ast.CompositeLit); ok && fn == nil {
			edits = append(edits, c.withoutFields(literal, dropped)...)
		}
	}
	c.operands = append(c.operands, edits)
}

// withoutArguments drops arguments from a call of fn, or from one that launches it.
func (c *cutter) withoutArguments(call *ast.CallExpr, fn types.Object, keep []bool) cut {
	names := func(e ast.Expr) bool {
		return !is[*ast.FuncLit](e) && !is[*ast.CallExpr](e) && slices.ContainsFunc(identifiers(e), func(id *ast.Ident) bool {
			f, ok := c.Uses[id].(*types.Func)
			return ok && f.Origin() == fn
		})
	}
	first := 0 // the argument for the first parameter
	if !names(call.Fun) {
		if first = slices.IndexFunc(call.Args, names); first < 0 || !strings.HasSuffix(c.source(call.Fun), ".Launch") {
			return nil
		}
	}
	if len(call.Args) == 0 {
		return nil
	}
	return cut{filter(c.file, call.Args, func(i int) bool { return i < first || i-first >= len(keep) || keep[i-first] })}
}

func (c *cutter) withoutFields(literal *ast.CompositeLit, dropped map[types.Object]bool) cut {
	keep := func(i int) bool {
		pair, _ := literal.Elts[i].(*ast.KeyValueExpr)
		if pair == nil {
			return true
		}
		id, _ := pair.Key.(*ast.Ident)
		field, ok := c.Uses[id].(*types.Var)
		return !ok || !dropped[field.Origin()]
	}
	for i := range literal.Elts {
		if !keep(i) {
			return cut{filter(c.file, literal.Elts, keep)}
		}
	}
	return nil
}
