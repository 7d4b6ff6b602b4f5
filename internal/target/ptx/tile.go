package ptx

import (
	"strconv"

	"github.com/gander-gpu/gander/internal/ir"
)

// optional lists the architecture's instructions for tiles and background copies.
func (t Target) optional() []ir.Op {
	if t < 80 {
		return []ir.Op{ir.LoadMatrices, ir.MultiplyF16}
	}
	return []ir.Op{ir.LoadMatrices, ir.MultiplyF16, ir.MultiplyBF16, ir.CopyAsync}
}

func (p *printer) list(values ...*ir.Value) string {
	if _, operand := p.vector(values); len(values) > 1 {
		return operand
	}
	return "{" + p.name(values[0]) + "}"
}

func (p *printer) loadMatrices(v *ir.Value) {
	op := "ldmatrix.sync.aligned.m8n8.x4"
	if v.Imm != 0 {
		op += ".trans"
	}
	space, address := p.address(v.Args[0])
	p.emit(op+space+".b16", p.list(v.Results...), address)
}

func (p *printer) multiplyTiles(v *ir.Value) {
	a, b, c, d := v.Args[:4], v.Args[4:6], p.list(v.Args[6:]...), p.list(v.Results...)
	types := ".row.col.f32.f16.f16.f32"
	if v.Op == ir.MultiplyBF16 {
		types = ".row.col.f32.bf16.bf16.f32"
	}
	if p.target >= 80 {
		p.emit("mma.sync.aligned.m16n8k16"+types, d, p.list(a...), p.list(b...), c)
		return
	}
	p.emit("mma.sync.aligned.m16n8k8"+types, d, p.list(a[:2]...), p.list(b[0]), c)
	p.emit("mma.sync.aligned.m16n8k8"+types, d, p.list(a[2:]...), p.list(b[1]), d)
}

func (p *printer) copyAsync(v *ir.Value) {
	op := "cp.async.ca.shared.global"
	if v.Imm == ir.VectorSize { // only these can bypass the first cache
		op = "cp.async.cg.shared.global"
	}
	_, to := p.address(v.Args[0])
	_, from := p.address(v.Args[1])
	p.emit(op, to, from, strconv.FormatUint(v.Imm, 10))
}

func (p *printer) await(v *ir.Value) {
	p.emit("cp.async.commit_group")
	p.emit("cp.async.wait_group", p.name(v.Args[0]))
}
