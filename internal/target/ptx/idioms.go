package ptx

import (
	"math"
	"strconv"

	"github.com/gander-gpu/gander/internal/ir"
)

// idiom prints v as one instruction if it ends a few that PTX has one for, and that the assembler does not
// join. The assembler drops those that are then unused.
func (p *printer) idiom(v *ir.Value) bool {
	switch {
	case v.Op == ir.Mul && v.Type == ir.I32:
		return p.halfProduct(v) || p.highBits(v)
	case v.Op == ir.MulHiU && v.Type == ir.I32:
		return p.halfProduct(v)
	case v.Op == ir.Or && v.Type == ir.I32 && p.target >= 80:
		return p.roundPair(v, v.Args[0], v.Args[1]) || p.roundPair(v, v.Args[1], v.Args[0])
	case v.Op == ir.Select && v.Type == ir.F32:
		return p.saturate(v)
	}
	return false
}

// product is a Mul or a MulHiU of x and y.
type product struct {
	op   ir.Op
	x, y *ir.Value
}

// halfProduct is one half of a product of which both are used. The assembler shares the whole.
func (p *printer) halfProduct(v *ir.Value) bool {
	x, y := v.Args[0], v.Args[1]
	if !p.products[product{ir.Mul, x, y}] || !p.products[product{ir.MulHiU, x, y}] {
		return false
	}
	halves := "{" + p.name(v) + ", _}"
	if v.Op == ir.MulHiU {
		halves = "{_, " + p.name(v) + "}"
	}
	p.emit("mov.b64", halves, p.compute(double, "mul.wide.u32", p.name(x), p.name(y)))
	return true
}

// highBits is x >> k << k, as in widening the upper of two bfloat16s.
func (p *printer) highBits(v *ir.Value) bool {
	shifted := v.Args[0]
	k, ok := v.Args[1].Log2()
	if ok = ok && shifted.Op == ir.ShrU && shifted.Args[1].Is(int64(k)); ok {
		p.emit("and.b32", p.name(v), p.name(shifted.Args[0]), strconv.Itoa(-1<<k))
	}
	return ok
}

// roundPair is two floats rounded into the halves of a word.
func (p *printer) roundPair(v, low, shifted *ir.Value) bool {
	format, ok := map[ir.Op]string{ir.F32ToF16: "f16x2", ir.F32ToBF16: "bf16x2"}[low.Op]
	if ok = ok && shifted.Op == ir.Mul && shifted.Args[1].Is(1<<16) && shifted.Args[0].Op == low.Op; ok {
		p.emit("cvt.rn."+format+".f32", p.name(v), p.name(shifted.Args[0].Args[0]), p.name(low.Args[0]))
	}
	return ok
}

// saturate is x raised to 0 unless it is above that, and then lowered to 1 unless it is below that. It
// costs nothing after an addition or a product.
func (p *printer) saturate(v *ir.Value) bool {
	test, raised, one := v.Args[0], v.Args[1], v.Args[2]
	if !one.Is(int64(math.Float32bits(1))) || !isLess(test, raised, one) || raised.Op != ir.Select {
		return false
	}
	test, x, zero := raised.Args[0], raised.Args[1], raised.Args[2]
	if !zero.Is(0) || !isLess(test, zero, x) {
		return false
	}
	p.emit("cvt.sat.f32.f32", p.name(v), p.name(x))
	return true
}

func isLess(test, x, y *ir.Value) bool {
	return test.Op == ir.FLt && test.Args[0] == x && test.Args[1] == y
}
