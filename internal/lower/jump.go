package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// jump is a break, continue, goto or return, with its label if it has one.
type jump struct {
	kind token.Token
	name types.Object
}

// target is a construct whose end serves a jump. It also serves the jumps of its kind with no label.
type target struct {
	jump
	label  *ir.Value
	before func() // runs first, if set
}

func (f *function) within(t target, body func()) {
	f.targets = append(f.targets, t)
	body()
	f.targets = f.targets[:len(f.targets)-1]
}

// leavable lowers a body that the given jump leaves.
func (f *function) leavable(kind token.Token, name types.Object, body func(label *ir.Value)) {
	f.Block(nil, func(label *ir.Value) {
		f.within(target{jump: jump{kind, name}, label: label}, func() { body(label) })
	})
}

func (f *function) branch(s *ast.BranchStmt) {
	if s.Tok != token.FALLTHROUGH { // which the switch sees to
		f.jump(jump{s.Tok, f.info().Uses[s.Label]})
	}
}

func (f *function) jump(j jump) {
	for _, t := range slices.Backward(f.targets) {
		if t.kind == j.kind && (j.name == nil || t.name == j.name) {
			if t.before != nil {
				t.before()
			}
			f.Break(t.label)
			return
		}
	}
	f.escape(j)
}

// statements lowers a list of statements.
func (f *function) statements(list []ast.Stmt) { f.scopes(list, 0, f.gotoLabels(list)) }

// scopes lowers list[from:], which holds the labels. No goto jumps forward over a declaration, so what
// follows one is a list of its own, nested in the last of the statements before it.
func (f *function) scopes(list []ast.Stmt, from int, labels []gotoLabel) {
	for len(labels) > 0 && !f.Dead() {
		// Only labels whose gotos overlap need to be lowered together.
		first, last, tangled := labels[0].first, labels[0].last, 1
		for ; tangled < len(labels) && labels[tangled].first <= last; tangled++ {
			last = max(last, labels[tangled].last)
		}
		f.sequence(list[from:first])
		if tangled > maxTangled {
			f.at(labels[0].name.Pos())
			f.refuse("cannot have more than %d labels whose gotos overlap; use a switch in a loop", maxTangled)
		}
		declaration := slices.IndexFunc(list[first:last+1], func(s ast.Stmt) bool { return f.declaredBy(s) != nil })
		if declaration < 0 {
			f.tangle(list[:last+1], first, labels[:tangled], func() {})
			from, labels = last+1, labels[tangled:]
			continue
		}
		end, n := first+declaration+1, 0
		for n < len(labels) && labels[n].index < end {
			n++
		}
		f.tangle(list[:end], first, labels[:n], func() { f.scopes(list, end, labels[n:]) })
		return
	}
	f.sequence(list[from:])
}

// maxTangled bounds the labels of a tangle, each of which is a level of nesting.
const maxTangled = 256

// tangle lowers list[from:] and then the rest. They become nested blocks, one ending at each label,
// inside a loop that a backward goto repeats after naming the block to leave.
func (f *function) tangle(list []ast.Stmt, from int, labels []gotoLabel, rest func()) {
	resume, outer := f.variable(f.temporary(types.Typ[types.Int32])).addr, f.repeated
	for _, l := range labels {
		if l.backward.IsValid() {
			f.repeated = append(slices.Clip(f.repeated), [2]token.Pos{l.name.Pos(), l.backward})
		}
	}
	round := func(done *ir.Value) {
		f.countRound()
		f.Block(nil, func(again *ir.Value) {
			outside := len(f.targets)
			for i, l := range labels {
				before := func() { f.Store(4, resume, f.Int(ir.I32, int64(i+1))) }
				f.targets = append(f.targets, target{jump{token.GOTO, l.name}, again, before})
			}
			f.segments(list, from, labels, nil, f.Load(ir.I32, 4, 0, resume))
			rest()
			f.targets = f.targets[:outside]
			f.Break(done)
		})
	}
	if len(f.repeated) > len(outer) {
		f.Loop(nil, nil, round)
	} else {
		f.Block(nil, round)
	}
	f.repeated = outer
}

func (f *function) sequence(list []ast.Stmt) {
	for _, s := range list {
		f.statement(s)
	}
}

// gotoLabel is a label that a goto names.
type gotoLabel struct {
	name        types.Object
	index       int       // of its statement
	first, last int       // of the statements that its gotos span; first counts those of later labels too
	backward    token.Pos // the end of the last statement that jumps back to it, if any does
}

// segments lowers list[from:], in which ends are the blocks that end at the labels after these.
func (f *function) segments(list []ast.Stmt, from int, labels []gotoLabel, ends []*ir.Value, resume *ir.Value) {
	if len(labels) == 0 {
		for i, end := range ends {
			f.BreakIf(f.OpInt(ir.Eq, resume, int64(i+1)), end)
		}
		f.sequence(list[from:])
		return
	}
	last := labels[len(labels)-1]
	f.leavable(token.GOTO, last.name, func(end *ir.Value) {
		f.segments(list[:last.index], from, labels[:len(labels)-1], append([]*ir.Value{end}, ends...), resume)
	})
	f.sequence(list[last.index:])
}

// gotoLabels finds the labels in list that a goto names.
func (f *function) gotoLabels(list []ast.Stmt) (labels []gotoLabel) {
	numbers := map[types.Object]int{}
	for i, s := range list {
		for l, ok := s.(*ast.LabeledStmt); ok; l, ok = l.Stmt.(*ast.LabeledStmt) {
			numbers[f.info().Defs[l.Label]] = len(labels)
			labels = append(labels, gotoLabel{name: f.info().Defs[l.Label], index: i, first: i, last: i - 1})
		}
	}
	for j := 0; j < len(list) && len(labels) > 0; j++ {
		for n := range ast.Preorder(list[j]) {
			b, ok := n.(*ast.BranchStmt)
			if !ok || b.Tok != token.GOTO {
				continue
			}
			if k, ok := numbers[f.info().Uses[b.Label]]; ok {
				l := &labels[k]
				if l.first, l.last = min(l.first, j), max(l.last, j); j >= l.index {
					l.backward = list[j].End()
				}
			}
		}
	}
	labels = slices.DeleteFunc(labels, func(l gotoLabel) bool { return l.first == l.index && !l.backward.IsValid() })
	for k := len(labels) - 2; k >= 0; k-- {
		labels[k].first = min(labels[k].first, labels[k+1].first)
	}
	return labels
}

// declaredBy lists the variables that a statement adds to the scope that it stands in.
func (f *function) declaredBy(s ast.Stmt) []*types.Var {
	var names []ast.Expr
	switch s := s.(type) {
	case *ast.LabeledStmt:
		return f.declaredBy(s.Stmt)
	case *ast.AssignStmt:
		names = s.Lhs
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok {
				for _, id := range spec.Names {
					names = append(names, id)
				}
			}
		}
	}
	var vars []*types.Var
	for _, e := range names {
		if v := f.defined(e); v != nil {
			vars = append(vars, v)
		}
	}
	return vars
}
