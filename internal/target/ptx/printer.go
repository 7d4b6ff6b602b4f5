package ptx

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
)

// class is a kind of register.
type class int

const (
	predicate class = iota
	half
	word
	double
)

var classes = [...]struct{ typ, prefix string }{{"pred", "%p"}, {"b16", "%h"}, {"b32", "%r"}, {"b64", "%d"}}

type printer struct {
	target       Target
	origins      *opt.Origins
	used         []bool
	products     map[product]bool
	names        []string // of registers, by ID
	registers    [len(classes)]int
	text, locals bytes.Buffer
	lines        lineTable
}

func newPrinter(t Target, f *ir.Func) *printer {
	p := &printer{target: t, origins: opt.FindOrigins(f), names: make([]string, f.Values), used: make([]bool, f.Values), products: map[product]bool{}}
	for v := range f.Body.All() {
		for _, a := range v.Args {
			p.used[a.ID] = true
		}
		if v.Op == ir.Mul || v.Op == ir.MulHiU {
			p.products[product{v.Op, v.Args[0], v.Args[1]}] = true
		}
	}
	return p
}

// emit prints an instruction.
func (p *printer) emit(op string, operands ...string) {
	p.lines.mark(&p.text)
	p.text.WriteString("\t" + op)
	separator := " "
	for _, x := range operands {
		p.text.WriteString(separator + x)
		separator = ", "
	}
	p.text.WriteString(";\n")
}

func (p *printer) temporary(c class) string {
	p.registers[c]++
	return classes[c].prefix + strconv.Itoa(p.registers[c])
}

// compute prints an instruction whose result goes to a new register.
func (p *printer) compute(c class, op string, operands ...string) string {
	result := p.temporary(c)
	p.emit(op, append([]string{result}, operands...)...)
	return result
}

func (p *printer) class(v *ir.Value) class {
	switch {
	case v.Type == ir.Bool:
		return predicate
	case v.Type.Size() == 4, v.Type == ir.Ptr && p.space(v) == opt.Shared:
		return word
	}
	return double
}

// name gives a value's register or literal.
func (p *printer) name(v *ir.Value) string {
	switch {
	case v.Op == ir.Const && v.Type == ir.F32:
		return fmt.Sprintf("0f%08X", v.Imm)
	case v.Op == ir.Const && v.Type == ir.F64:
		return fmt.Sprintf("0d%016X", v.Imm)
	case v.Op == ir.Const && v.Type == ir.Bool:
		return p.compute(predicate, "mov.pred", strconv.FormatUint(v.Imm, 10))
	case v.Op == ir.Const:
		return strconv.FormatInt(v.Int(), 10)
	case p.names[v.ID] == "":
		p.names[v.ID] = p.temporary(p.class(v))
	}
	return p.names[v.ID]
}

// moveType is the type by which a value is moved unchanged.
func (p *printer) moveType(v *ir.Value) string {
	if v.Type.IsFloat() {
		return v.Type.String()
	}
	return classes[p.class(v)].typ
}

// as gives x in the form in which the value like is held.
func (p *printer) as(x, like *ir.Value) string {
	if x.Type == ir.Ptr && p.space(x) != p.space(like) {
		return p.generic(x)
	}
	return p.name(x)
}

// assign moves values into registers, all at once.
func (p *printer) assign(to, from []*ir.Value) {
	sources := make([]string, len(from))
	for i, x := range from {
		if sources[i] = p.as(x, to[i]); slices.Contains(to[:i], x) {
			sources[i] = p.compute(p.class(to[i]), "mov."+p.moveType(to[i]), sources[i])
		}
	}
	for i, v := range to {
		p.emit("mov."+p.moveType(v), p.name(v), sources[i])
	}
}

func label(kind string, construct *ir.Value) string { return kind + strconv.Itoa(int(construct.ID)) }

func (p *printer) place(label string) { p.text.WriteString(label + ":\n") }

// region prints a region; next, if set, is the construct whose end follows it at once.
func (p *printer) region(body ir.Region, next *ir.Value) {
	for _, v := range body {
		p.lines.at(v)
		switch v.Op {
		case ir.Block:
			p.region(v.Body, v)
		case ir.If:
			p.branch(v)
		case ir.Loop:
			p.loop(v)
		case ir.Break:
			if p.assign(v.Target.Results, v.Args); v.Target != next {
				p.emit("bra", label("END", v.Target))
			}
		case ir.Exit, ir.Unreachable:
			p.emit("exit")
		default:
			if !p.idiom(v) {
				p.instruction(v)
			}
		}
		if v.Op.IsConstruct() && !v.IsGuard() {
			p.place(label("END", v))
		}
	}
}

func (p *printer) branch(v *ir.Value) {
	cond, first := p.name(v.Args[0]), v.Body[0]
	switch {
	case v.IsGuard() && first.Op == ir.Exit:
		p.emit("@" + cond + " exit")
	case v.IsGuard() && first.Op == ir.Break && len(first.Args) == 0:
		p.emit("@"+cond+" bra", label("END", first.Target))
	case v.IsGuard():
		past := "PAST" + p.temporary(predicate)[2:]
		p.emit("@!"+cond+" bra", past)
		p.region(v.Body, nil)
		p.place(past)
	default:
		p.emit("@!"+cond+" bra", label("ELSE", v))
		p.region(v.Body, nil)
		p.place(label("ELSE", v))
		p.region(v.Else, v)
	}
}

// maxHeader is the longest test at the top of a loop that is printed twice.
const maxHeader = 12

// loop prints the test at the top of a loop again at its bottom, so that a round takes one branch.
// The assembler unrolls only loops of that form.
func (p *printer) loop(v *ir.Value) {
	body, end := v.Body[:len(v.Body)-1], v.Body.Last()
	p.assign(v.Params, v.Args)
	if end.Op != ir.Continue {
		p.region(v.Body, v)
		return
	}
	test := slices.IndexFunc(body, func(v *ir.Value) bool { return !v.Op.IsPure() })
	if test < 0 || test > maxHeader || !body[test].IsGuard() || len(body[test].Body) > 1 {
		p.place(label("LOOP", v))
		p.region(body, nil)
		p.lines.at(v)
		p.assign(v.Params, end.Args)
		p.emit("bra", label("LOOP", v))
		return
	}
	p.region(body[:test+1], nil)
	p.place(label("LOOP", v))
	p.region(body[test+1:], nil)
	p.assign(v.Params, end.Args)
	p.region(body[:test], nil)
	p.lines.at(body[test])
	p.emit("@!"+p.name(body[test].Args[0])+" bra", label("LOOP", v))
	p.region(body[test].Body, v)
}
