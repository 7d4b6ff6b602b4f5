package vet

import (
	"cmp"
	"errors"
	"go/token"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/gander-gpu/gander/internal/compile"
	"github.com/gander-gpu/gander/internal/launches"
)

// reporter gives each of a package's problems once, in the order of the source.
type reporter struct {
	pass  *analysis.Pass
	pkg   *launches.Package
	found []analysis.Diagnostic
	seen  map[[2]string]bool // a message, and the origin of the launch that it is about
}

func (r *reporter) report(pos token.Pos, category string, err error) {
	r.seen[[2]string{err.Error()}] = true
	r.add(analysis.Diagnostic{Pos: pos, Category: category, Message: err.Error()})
}

func (r *reporter) add(d analysis.Diagnostic) {
	same := func(known analysis.Diagnostic) bool { // each launch may have other items for one barrier
		return known.Pos == d.Pos && (known.Message == d.Message || known.Category == "barrier" && d.Category == "barrier")
	}
	if !r.pkg.Silences.Cover(d.Pos) && !slices.ContainsFunc(r.found, same) {
		r.found = append(r.found, d)
	}
}

// reportLaunch reports an error at the code that has to change, if that is in this package, and else at
// the launch. What has been said of a wrapper, or of the whole package, is not said again of its callers.
func (r *reporter) reportLaunch(l launches.Launch, category string, err error) {
	d := analysis.Diagnostic{Pos: l.Pos, Category: category, Message: err.Error()}
	key := [2]string{d.Message, l.Origin()}
	if r.seen[key] || r.seen[[2]string{d.Message}] {
		return
	}
	r.seen[key] = l.Open()
	if e, ok := errors.AsType[*compile.Error](err); ok {
		if pos := r.locate(e); pos.IsValid() {
			placeless := *e
			placeless.File, placeless.Column = "", 0
			d.Pos, d.Message = pos, placeless.Error()
		}
	}
	r.add(d)
}

// locate gives the place that an error names, if it is in this package.
func (r *reporter) locate(e *compile.Error) token.Pos {
	if compile.Dir(e) != r.pkg.Dir {
		return token.NoPos
	}
	for _, syntax := range r.pass.Files {
		file := r.pass.Fset.File(syntax.FileStart)
		if filepath.Base(file.Name()) != e.File || e.Line > file.LineCount() {
			continue
		}
		// A line directive makes the numbers those of another file.
		pos := file.LineStart(e.Line) + token.Pos(max(e.Column-1, 0))
		if p := file.Position(pos); p.Line == e.Line && p.Filename == file.Name() {
			return pos
		}
	}
	return token.NoPos
}

func (r *reporter) flush() {
	slices.SortStableFunc(r.found, func(a, b analysis.Diagnostic) int {
		return cmp.Or(cmp.Compare(r.pass.Fset.File(a.Pos).Name(), r.pass.Fset.File(b.Pos).Name()), cmp.Compare(a.Pos, b.Pos))
	})
	for _, d := range r.found {
		r.pass.Report(d)
	}
}
