package ir

import (
	"fmt"
	"strings"
)

// String gives the printed form of f, with values numbered in order and the Go line of each statement:
//
//	v3 i64 = add v1, 1            // saxpy.go:12
//	v5 f32 = loop L1 (v4 i64 = 0) {
//	  break L1, v7
//	}
func (f *Func) String() string {
	p := printer{names: make([]string, f.Values)}
	fmt.Fprintf(&p.out, "func %s(%s)", f.Name, p.define(f.Params))
	if f.GroupSize() > 0 {
		fmt.Fprintf(&p.out, " group %v", f.Group)
	}
	p.out.WriteString(" {\n")
	p.region(f.Body, 1)
	p.out.WriteString("}\n")
	return p.out.String()
}

type printer struct {
	out            strings.Builder
	names          []string
	values, labels int
	file           string
	line           int
}

func (p *printer) define(values []*Value) string {
	parts := make([]string, len(values))
	for i, v := range values {
		p.values++
		p.names[v.ID] = fmt.Sprintf("v%d", p.values)
		parts[i] = p.names[v.ID] + " " + v.Type.String()
	}
	return strings.Join(parts, ", ")
}

func (p *printer) name(v *Value) string {
	switch {
	case v.Op != Const && p.names[v.ID] == "":
		return "undefined"
	case v.Op != Const:
		return p.names[v.ID]
	case v.Type == Bool:
		return fmt.Sprint(v.Is(1))
	case v.Type.IsFloat():
		return fmt.Sprintf("%v(%v)", v.Type, v.Float())
	}
	return fmt.Sprint(v.Int())
}

func (p *printer) region(body Region, depth int) {
	indent := strings.Repeat("  ", depth)
	for _, v := range body {
		if v.Op == Break && len(v.Args) == 0 && len(v.Target.Body) > 0 && v.Target.Op != Loop &&
			(v == v.Target.Body.Last() || v.Target.Op == If && v == v.Target.Else.Last()) {
			continue // falling off the end needs no words
		}
		text := indent + p.instruction(v)
		if pos := v.Source(); pos != nil && (pos.File != p.file || pos.Line != p.line) {
			p.file, p.line = pos.File, pos.Line
			text = fmt.Sprintf("%-56s // %s:%d", text, p.file, p.line)
		}
		p.out.WriteString(text + "\n")
		if !v.Op.IsConstruct() {
			continue
		}
		p.region(v.Body, depth+1)
		if v.Op == If && (len(v.Else) > 1 || v.Else[0].Target != v || len(v.Results) > 0) {
			p.out.WriteString(indent + "} else {\n")
			p.region(v.Else, depth+1)
		}
		p.out.WriteString(indent + "}\n")
	}
}

var flagNames = []string{"fast", "small", "readonly", "relaxed", "converged", "async"}

func (p *printer) instruction(v *Value) string {
	text := v.Op.String()
	if v.Type != Void {
		text = p.define([]*Value{v}) + " = " + text
	} else if len(v.Results) > 0 {
		text = p.define(v.Results) + " = " + text
	}
	for i, name := range flagNames {
		if v.Flags>>i&1 != 0 {
			text += "." + name
		}
	}
	var parts []string
	switch {
	case v.Op.IsConstruct():
		p.labels++
		p.names[v.ID] = fmt.Sprintf("L%d", p.labels)
		text += " " + p.names[v.ID]
	case v.Op == Break:
		parts = append(parts, p.name(v.Target))
	}
	for i, a := range v.Args {
		if v.Op == Loop {
			parts = append(parts, p.define(v.Params[i:i+1])+" = "+p.name(a))
		} else {
			parts = append(parts, p.name(a))
		}
	}
	switch {
	case v.Aux != nil:
		parts = append(parts, v.Aux.describe())
	case v.Imm != 0 || v.Op == Arg || Item <= v.Op && v.Op <= GroupSize:
		parts = append(parts, fmt.Sprintf("[%d]", int64(v.Imm)))
	}
	if len(parts) > 0 {
		text += " " + strings.Join(parts, ", ")
	}
	if v.Op.IsConstruct() {
		text += " {"
	}
	return text
}
