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

// statements lowers a list of statements. If gotos lead into it, it becomes nested blocks, one ending
// at each label, inside a loop that a backward goto repeats after naming the block to leave.
func (f *function) statements(list []ast.Stmt) {
	labels, backward := f.gotoLabels(list)
	if len(labels) == 0 {
		f.sequence(list)
		return
	}
	f.predeclare(list, backward)
	resume := f.variable(f.temporary(types.Typ[types.Int32])).addr
	f.loop(backward, func(done *ir.Value) {
		f.Block(nil, func(again *ir.Value) {
			outside := len(f.targets)
			for i, l := range labels {
				before := func() { f.Store(4, resume, f.Int(ir.I32, int64(i+1))) }
				f.targets = append(f.targets, target{jump{token.GOTO, l.name}, again, before})
			}
			f.segments(list, labels, nil, f.Load(ir.I32, 4, 0, resume))
			f.targets = f.targets[:outside]
			f.Break(done)
		})
	})
}

func (f *function) sequence(list []ast.Stmt) {
	for _, s := range list {
		f.statement(s)
	}
}

type gotoLabel struct {
	name  types.Object
	index int // of its statement
}

// segments lowers list, in which ends are the blocks that end at the labels after these.
func (f *function) segments(list []ast.Stmt, labels []gotoLabel, ends []*ir.Value, resume *ir.Value) {
	if len(labels) == 0 {
		for i, end := range ends {
			f.BreakIf(f.OpInt(ir.Eq, resume, int64(i+1)), end)
		}
		f.sequence(list)
		return
	}
	last := labels[len(labels)-1]
	f.leavable(token.GOTO, last.name, func(end *ir.Value) {
		f.segments(list[:last.index], labels[:len(labels)-1], append([]*ir.Value{end}, ends...), resume)
	})
	f.sequence(list[last.index:])
}

// gotoLabels finds the labels in list that a goto names, and whether any such goto jumps back.
func (f *function) gotoLabels(list []ast.Stmt) (labels []gotoLabel, backward bool) {
	for i, s := range list {
		for l, ok := s.(*ast.LabeledStmt); ok; l, ok = l.Stmt.(*ast.LabeledStmt) {
			name, named := f.info().Defs[l.Label], false
			for n := range ast.Preorder(&ast.BlockStmt{List: list}) {
				if b, ok := n.(*ast.BranchStmt); ok && b.Tok == token.GOTO && f.info().Uses[b.Label] == name {
					named, backward = true, backward || b.Pos() > l.Pos()
				}
			}
			if named {
				labels = append(labels, gotoLabel{name, i})
			}
		}
	}
	return labels, backward
}

// predeclare gives memory to the variables that list declares, whose scope the blocks would cut short.
func (f *function) predeclare(list []ast.Stmt, repeated bool) {
	labelled := false
	for _, s := range list {
		for l, ok := s.(*ast.LabeledStmt); ok; l, ok = s.(*ast.LabeledStmt) {
			s, labelled = l.Stmt, true
		}
		for _, v := range f.declaredBy(s) {
			if labelled && repeated && f.uses[v]&(addressed|captured) != 0 {
				f.at(v.Pos())
				f.refuse("cannot share the address of %s, which a goto declares again and again; declare it before the label", v.Name())
			}
			f.uses[v] |= predeclared
			f.vars[v] = operand{typ: f.varType(v), addr: f.local(f.varType(v))}
		}
	}
}

func (f *function) declaredBy(s ast.Stmt) []*types.Var {
	var names []ast.Expr
	switch s := s.(type) {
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
