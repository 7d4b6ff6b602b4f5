package llvm

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
)

// operand is a value in LLVM's syntax. It prints with its type.
type operand struct{ typ, name string }

func (x operand) String() string { return x.typ + " " + x.name }

func integer(typ string, n int64) operand { return operand{typ, strconv.FormatInt(n, 10)} }

// block is a basic block.
type block struct {
	label string
	phis  []operand
	edges []edge
	text  bytes.Buffer
}

// edge is a way into a block. One that is never taken has no values.
type edge struct {
	from   *block
	values []operand
}

func (b *block) print(out *bytes.Buffer) {
	out.WriteString(b.label + ":\n")
	for i, phi := range b.phis {
		var sources []string
		for _, e := range b.edges {
			value := "poison"
			if e.values != nil {
				value = e.values[i].name
			}
			sources = append(sources, "["+value+", %"+e.from.label+"]")
		}
		fmt.Fprintf(out, "  %s = phi %s %s\n", phi.name, phi.typ, strings.Join(sources, ", "))
	}
	out.Write(b.text.Bytes())
}

type printer struct {
	arch    Arch
	kernel  *ir.Func
	origins *opt.Origins
	values  []operand // by ID
	names   int       // that have been given out

	declarations bytes.Buffer
	declared     []string
	blocks       []*block
	current      *block               // nil after a terminator
	ends         map[*ir.Value]*block // of constructs
	latches      map[*ir.Value]*block // of loops
	order
	fleeting
	lines lineTable
}

func newPrinter(a Arch, f *ir.Func) *printer {
	p := &printer{
		arch: a, kernel: f, origins: opt.FindOrigins(f), values: make([]operand, f.Values),
		ends: map[*ir.Value]*block{}, latches: map[*ir.Value]*block{}, order: newOrder(f),
		fleeting: fleeting{far: findFleeting(f, a.WaveSize()), home: make([]*block, f.Values)},
	}
	p.lines.at(declared(f))
	p.place(p.newBlock("entry", nil))
	for v := range f.Body.All() {
		if v.Op == ir.Local { // outside the first block it would need a stack
			p.values[v.ID] = p.compute(pointerTypes[opt.Private], "alloca [%d x i8], align 8, addrspace(5)", max(v.Imm, 1))
		}
	}
	return p
}

func declared(f *ir.Func) *ir.Pos { return cmp.Or(f.Pos, &ir.Pos{File: "unknown"}) }

func (p *printer) newName(prefix string) string {
	p.names++
	return prefix + strconv.Itoa(p.names)
}

// newBlock makes a block that begins by defining values.
func (p *printer) newBlock(kind string, values []*ir.Value) *block {
	b := &block{label: p.newName(kind)}
	for _, v := range values {
		b.phis = append(b.phis, operand{p.typeOf(v), p.newName("%v")})
	}
	return b
}

// emit prints an instruction.
func (p *printer) emit(format string, args ...any) {
	fmt.Fprintf(&p.current.text, "  "+format+p.lines.location+"\n", args...)
}

// compute prints an instruction that has a result.
func (p *printer) compute(typ, format string, args ...any) operand {
	result := operand{typ, p.newName("%v")}
	p.emit("%s = %s", result.name, fmt.Sprintf(format, args...))
	return result
}

func (p *printer) binary(op string, x, y operand) operand {
	return p.compute(x.typ, "%s %s, %s", op, x, y.name)
}

func (p *printer) compare(op string, x, y operand) operand {
	return p.compute("i1", "%s %s, %s", op, x, y.name)
}

func (p *printer) choose(cond, x, y operand) operand {
	return p.compute(x.typ, "select %s, %s, %s", cond, x, y)
}

// cast converts x, unless it has the type already.
func (p *printer) cast(op string, x operand, typ string) operand {
	if x.typ == typ {
		return x
	}
	return p.compute(typ, "%s %s to %s", op, x, typ)
}

// call calls one of LLVM's intrinsics; suffix follows the call.
func (p *printer) call(typ, name, suffix string, args ...operand) operand {
	var types, list []string
	for _, x := range args {
		types, list = append(types, x.typ), append(list, x.String())
	}
	if !slices.Contains(p.declared, name) {
		p.declared = append(p.declared, name)
		fmt.Fprintf(&p.declarations, "declare %s @llvm.%s(%s)\n", typ, name, strings.Join(types, ", "))
	}
	text := fmt.Sprintf("call %s @llvm.%s(%s)%s", typ, name, strings.Join(list, ", "), suffix)
	if typ == "void" {
		p.emit("%s", text)
		return operand{}
	}
	return p.compute(typ, "%s", text)
}

var scalarTypes = [...]string{ir.Bool: "i1", ir.I32: "i32", ir.I64: "i64", ir.F32: "float", ir.F64: "double"}

func intType(bits int) string { return "i" + strconv.Itoa(bits) }

func (p *printer) typeOf(v *ir.Value) string {
	if v.Type == ir.Ptr {
		return pointerTypes[p.space(v)]
	}
	return scalarTypes[v.Type]
}

// get gives a value's name or literal.
func (p *printer) get(v *ir.Value) operand {
	switch typ := p.typeOf(v); {
	case v.Op != ir.Const && (p.depth > 0 || p.home[v.ID] != p.current && p.far(v)):
		return p.afresh(v)
	case v.Op != ir.Const:
		return p.values[v.ID]
	case v.Type.IsFloat(): // a literal could not hold every NaN
		return operand{typ, fmt.Sprintf("bitcast (i%d %d to %s)", v.Type.Bits(), v.Type.Word().Signed(v.Imm), typ)}
	case v.Type == ir.Ptr:
		return operand{typ, fmt.Sprintf("inttoptr (i64 %d to %s)", v.Int(), typ)}
	default:
		return integer(typ, v.Int())
	}
}

// as gives a value as the type typ, which for a pointer may be that of another space.
func (p *printer) as(v *ir.Value, typ string) operand { return p.cast("addrspacecast", p.get(v), typ) }

// opaqueZero gives a uniform zero that LLVM can neither see into nor move.
func (p *printer) opaqueZero() operand {
	return p.compute("i32", `call i32 asm sideeffect "s_mov_b32 $0, 0", "=s"() inaccessiblememonly`)
}
