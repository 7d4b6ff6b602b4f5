package reduce

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/scanner"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gander-gpu/gander/internal/reduce/worker"
)

// An edit puts text in the place of the bytes from from to to.
type edit struct {
	from, to int
	text     string
}

// A cut is edits that belong together.
type cut []edit

func (f *file) replace(n ast.Node, text string) edit { return f.span(n.Pos(), n.End(), text) }

func (f *file) span(from, to token.Pos, text string) edit {
	return edit{f.offset(from), f.offset(to), text}
}

func (e edit) overlaps(other edit) bool { return e.from < other.to && other.from < e.to }

func (c cut) saving() (bytes int) {
	for _, e := range c {
		bytes += e.to - e.from - len(e.text)
	}
	return bytes
}

// join gives one cut for as many of cuts as do not overlap an earlier one.
func join(cuts []cut) (all cut) {
	for _, c := range cuts {
		if !slices.ContainsFunc(c, func(e edit) bool { return slices.ContainsFunc(all, e.overlaps) }) {
			all = append(all, c...)
		}
	}
	return all
}

// apply makes the edits, but for those inside others. With keepLines, all that follows one stays on its line.
func (c cut) apply(text string, keepLines bool) string {
	var out strings.Builder
	done := 0
	for _, e := range slices.SortedStableFunc(slices.Values(c), func(a, b edit) int { return cmp.Or(a.from-b.from, b.to-a.to) }) {
		if e.from < done {
			continue
		}
		if lost := strings.Count(text[e.from:e.to], "\n") - strings.Count(e.text, "\n"); keepLines && lost > 0 {
			if e.text = strings.Repeat("\n", lost) + e.text; strings.TrimSpace(e.text) != "" && !strings.HasSuffix(e.text, ";") {
				e.text = "(" + e.text + ")" // an expression, before which a line may not end
			}
		}
		out.WriteString(text[done:e.from])
		out.WriteString(e.text)
		done = e.to
	}
	return out.String() + text[done:]
}

// A program is a test in one file that compiles, and has nothing that it does not use.
type program struct {
	*checked
	*file
}

// tidied gives the program that is left of text without what has become unused, or why it does not compile.
func (u *universe) tidied(text string) (*program, error) {
	for {
		c, err := u.check(pkg{worker.Package, []string{text}})
		if err != nil {
			return nil, err
		}
		p := &program{c, c.files[0]}
		unused, err := p.unused()
		if len(unused) == 0 || err != nil {
			return p, err
		}
		text = unused.apply(text, true)
	}
}

// blankLines also matches those that hold only what is left of removed statements.
var blankLines = regexp.MustCompile(`\n[\s;]*\n`)

// formatted is tidied for text whose lines may move.
func (u *universe) formatted(text string) (*program, error) {
	p, err := u.tidied(text)
	if err != nil {
		return nil, err
	}
	var standard, others string
	for _, spec := range p.Imports {
		if first, _, _ := strings.Cut(spec.Path.Value, "/"); strings.Contains(first, ".") {
			others += p.source(spec) + "\n"
		} else {
			standard += p.source(spec) + "\n"
		}
	}
	text = "package " + p.Name.Name + "\n"
	if len(p.Imports) > 0 {
		text += "\nimport (\n" + standard + "\n" + others + ")\n"
	}
	for _, u := range p.units() {
		if text += "\n"; u.doc != nil {
			text += p.source(u.doc) + "\n"
		}
		text += u.keyword + blankLines.ReplaceAllString(p.source(u), "\n") + "\n"
	}
	pretty, err := format.Source([]byte(text))
	if err != nil {
		return nil, err
	}
	return u.tidied(string(pretty))
}

// unused gives the edits that remove one layer of what nothing uses.
func (p *program) unused() (edits cut, err error) {
	unread := map[types.Object]bool{}
	for _, fault := range p.faults {
		path := p.enclosing(fault.Pos)
		switch parent := path[max(len(path)-2, 0)]; {
		case !strings.Contains(fault.Msg, "and not used"):
			return nil, errors.New(fault.Msg)
		case is[*ast.ImportSpec](parent):
			edits = append(edits, p.replace(parent, ""))
		case is[*ast.LabeledStmt](parent):
			edits = append(edits, p.span(parent.Pos(), parent.(*ast.LabeledStmt).Colon+1, ""))
		case is[*ast.Ident](path[len(path)-1]) && p.Defs[path[len(path)-1].(*ast.Ident)] != nil:
			unread[p.Defs[path[len(path)-1].(*ast.Ident)]] = true
		default:
			return nil, errors.New(fault.Msg)
		}
	}
	edits = append(edits, p.withoutVariables(unread)...)
	if len(edits) == 0 && len(p.faults) > 0 {
		return nil, errors.New(p.faults[0].Msg)
	}
	_, idle := p.reach(testName, sourceName)
	for _, u := range idle {
		if edits = append(edits, p.replace(u, "")); u.doc != nil {
			edits = append(edits, p.replace(u.doc, ""))
		}
	}
	return edits, nil
}

// enclosing lists the nodes that hold a position, the outermost first.
func (p *program) enclosing(pos token.Pos) []ast.Node {
	path := []ast.Node{p.File}
	for n := range ast.Preorder(p.File) {
		if n.Pos() <= pos && pos < n.End() {
			path = append(path, n)
		}
	}
	return path
}

// withoutVariables removes the declarations of, and the assignments to, variables that nothing reads.
func (p *program) withoutVariables(unread map[types.Object]bool) (edits cut) {
	isUnread := func(e ast.Expr) bool {
		id, _ := e.(*ast.Ident)
		return id != nil && unread[p.ObjectOf(id)]
	}
	idle := func(e ast.Expr) bool { return e == nil || isUnread(e) || p.source(e) == "_" }
	// assignment handles `left = right`, which is all of the statement whole.
	assignment := func(whole ast.Node, left, right []ast.Expr) {
		switch {
		case !slices.ContainsFunc(left, isUnread):
		case !slices.ContainsFunc(left, func(e ast.Expr) bool { return !idle(e) }):
			edits = append(edits, p.replace(whole, ""))
		case len(right) == len(left) || len(right) == 0:
			keep := func(i int) bool { return !idle(left[i]) }
			if edits = append(edits, filter(p.file, left, keep)); len(right) > 0 {
				edits = append(edits, filter(p.file, right, keep))
			}
		default:
			for _, e := range left {
				if isUnread(e) {
					edits = append(edits, p.replace(e, "_"))
				}
			}
		}
	}
	for n := range ast.Preorder(p.File) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			assignment(n, n.Lhs, n.Rhs)
		case *ast.GenDecl:
			for _, spec := range n.Specs {
				if v, ok := spec.(*ast.ValueSpec); ok && n.Lparen.IsValid() {
					assignment(v, expressions(v.Names), v.Values)
				} else if ok {
					assignment(n, expressions(v.Names), v.Values)
				}
			}
		case *ast.RangeStmt:
			switch {
			case !isUnread(n.Key) && !isUnread(n.Value):
			case idle(n.Key) && idle(n.Value):
				edits = append(edits, p.span(n.Key.Pos(), n.Range, ""))
			case isUnread(n.Key):
				edits = append(edits, p.replace(n.Key, "_"))
			default:
				edits = append(edits, p.span(n.Key.End(), n.Value.End(), ""))
			}
		}
	}
	return edits
}

func expressions(names []*ast.Ident) (list []ast.Expr) {
	for _, id := range names {
		list = append(list, id)
	}
	return list
}

// filter rewrites a list that commas separate with only some of its members.
func filter[N ast.Node](f *file, list []N, keep func(i int) bool) edit {
	var kept []string
	for i, n := range list {
		if keep(i) {
			kept = append(kept, f.source(n))
		}
	}
	return f.span(list[0].Pos(), list[len(list)-1].End(), strings.Join(kept, ", "))
}

// weight is what each accepted cut must lower, so that the search ends: the number of tokens and then the integers.
func (p *program) weight() (w float64) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(p.text)), []byte(p.text), nil, 0)
	for {
		switch _, tok, text := s.Scan(); tok {
		case token.EOF:
			return w
		case token.INT:
			n, _ := strconv.ParseUint(text, 0, 64) // the largest, if it is out of range
			w += 1 + 1e-4*float64(len(strconv.FormatUint(n, 2)))
		case token.SEMICOLON:
			w += 0.5
		default:
			w++
		}
	}
}

// lines counts those of the kernels and of all that they need. It leaves out blank lines, the preamble,
// and what the test function has beside the literals that it gives to Gander.
func (p *program) lines() (n int) {
	count := func(text string) { n += 1 + strings.Count(blankLines.ReplaceAllString(text, "\n"), "\n") }
	for _, u := range p.units() {
		if u.names[0].Name == testName {
			for _, body := range p.deviceCode() {
				if body.overlaps(p.replace(u, "")) {
					count(p.text[body.from:body.to])
				}
			}
		} else if !p.isPreamble(u.Node) {
			count(p.source(u))
		}
	}
	return n
}

func (p *program) isPreamble(n ast.Node) bool {
	return slices.ContainsFunc(identifiers(n), func(id *ast.Ident) bool { return id.Name == sourceName })
}

// renamed gives the text with a suffix on each package-level name, so that many programs fit one package.
func (p *program) renamed(number int) string {
	var edits cut
	for _, id := range identifiers(p.File) {
		if obj := p.global(id); obj != nil && p.owns(obj) {
			edits = append(edits, p.replace(id, candidateName(id.Name, number)))
		}
	}
	return edits.apply(p.text, false)
}

func candidateName(name string, number int) string { return fmt.Sprintf("%s_c%d", name, number) }
