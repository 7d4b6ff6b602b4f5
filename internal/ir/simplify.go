package ir

import (
	"math"
	"math/bits"
)

// simplify returns a simpler equivalent of an arithmetic instruction that is about to be added, or nil.
// Constants stand last among operands that commute.
func (b *Builder) simplify(v *Value) *Value {
	var imm [3]uint64
	constant := true
	for i, a := range v.Args {
		if a.Type == Bool {
			a = b.Decided(a)
			v.Args[i] = a
		}
		imm[i] = a.Imm
		constant = constant && a.Op == Const
	}
	switch {
	case v.Op.commutes() && v.Args[0].mirrors(v.Args[1]):
		return b.Pure(v.Op, v.Type, v.Flags, 0, v.Args[0].Args[1:]...)
	case constant:
		return b.Const(v.Type, Eval(v.Op, v.InType(), v.Type, v.Imm, imm[0], imm[1], imm[2]))
	case v.Op <= Mul:
		return b.simplifySum(v, v.Args[0], v.Args[1])
	case v.Op == Not:
		return b.simplifyNot(v.Args[0])
	case v.Op <= ShrU:
		return b.simplifyInt(v, v.Args[0], v.Args[1])
	case FAdd <= v.Op && v.Op <= RoundEven:
		return b.simplifyFloat(v, v.Args[0])
	case Eq <= v.Op && v.Op <= LeU:
		return b.simplifyCompare(v, v.Args[0], v.Args[1])
	case v.Op == Precedes:
		return b.simplifyPrecedes(v.Args[0], v.Args[1])
	case v.Op == Select:
		return b.simplifySelect(v.Args[0], v.Args[1], v.Args[2])
	case v.Op == Field || v.Op == Index:
		return b.simplifyAddress(v, v.Args[0])
	}
	return b.simplifyConversion(v, v.Args[0])
}

// mirrors reports whether v and w are the same two values in an order that a condition picks.
func (v *Value) mirrors(w *Value) bool {
	return v.Op == Select && w.Op == Select && v.Args[0] == w.Args[0] && v.Args[1] == w.Args[2] && v.Args[2] == w.Args[1]
}

// movable splits x into a value and a constant that may be regrouped with v, an operation on x that
// multiplies it by factor.
func movable(v, x *Value, factor int64) (*Value, int64, bool) {
	rest, c := x.offset()
	if v.Flags&Small != 0 && (x.Flags&Small == 0 || c*factor > smallOffset || c*factor < -smallOffset) {
		return x, 0, false
	}
	return rest, c, rest != x
}

// simplifySum moves constants outward through Add, Sub and Mul, where they meet and end up in addresses.
func (b *Builder) simplifySum(v, x, y *Value) *Value {
	op := func(op Op, x, y *Value) *Value { return b.Flagged(op, v.Flags, x, y) }
	plus := func(x *Value, c int64) *Value { return op(Add, x, b.Int(v.Type, c)) }
	if v.Op == Mul {
		switch {
		case y.Is(1):
			return x
		case y.Op != Const:
			return nil
		case x.Op == Mul && x.Args[1].Op == Const && x.Flags >= v.Flags:
			return op(Mul, x.Args[0], b.Int(v.Type, x.Args[1].Int()*y.Int()))
		}
		if rest, c, ok := movable(v, x, y.Int()); ok {
			return plus(op(Mul, rest, y), c*y.Int())
		}
		return nil
	}
	sign := int64(1)
	if v.Op == Sub {
		sign = -1
	}
	switch {
	case y.Is(0):
		return x
	case v.Op == Sub && y.Op == Const && y.Int() != math.MinInt32:
		return plus(x, -y.Int())
	case v.Op == Sub:
		// The length of x[i*n : (i+1)*n] is n.
		switch d := Difference(x, y).expanded(); {
		case len(d.Terms) == 0:
			return b.Int(v.Type, d.Const)
		case len(d.Terms) == 1 && d.Terms[0].Times == nil && d.Terms[0].Factor == 1 && v.Flags == 0:
			return plus(d.Terms[0].Value, d.Const)
		}
	}
	if rest, c, ok := movable(v, x, 1); ok {
		if y.Op == Const && v.Op == Add {
			return plus(rest, c+y.Int())
		}
		return plus(op(v.Op, rest, y), c)
	}
	if rest, c, ok := movable(v, y, 1); ok {
		return plus(op(v.Op, x, rest), sign*c)
	}
	return nil
}

func (b *Builder) simplifyNot(x *Value) *Value {
	if x.Op == Not {
		return x.Args[0]
	}
	if op, p, q := x.Negated(); op != Invalid {
		return b.Op(op, p, q)
	}
	return nil
}

func (b *Builder) simplifyInt(v, x, y *Value) *Value {
	if x.Op == Const && v.Op.commutes() { // a condition that has just been decided
		x, y = y, x
	}
	if quicker := b.withoutOffset(v, x, y); quicker != nil {
		return quicker
	}
	k, power := y.Log2()
	switch v.Op {
	case Div, Rem:
		if x.NonNegative() && y.NonNegative() {
			return b.Op(v.Op+1, x, y)
		}
		if y.Is(1) {
			return b.Op(v.Op+1, x, y)
		}
	case DivU:
		if power {
			return b.OpInt(ShrU, x, int64(k))
		}
	case RemU:
		if power {
			return b.OpInt(And, x, y.Int()-1)
		}
	case Min, MinU, Max, MaxU:
		if x == y {
			return x
		}
	case And:
		switch {
		case x == y, y.Op == Const && x.most()&^y.Imm == 0:
			return x
		case y.Is(0):
			return y
		case y.Op == Const && x.Op == SignExt && y.Imm>>x.Imm == 0:
			return b.Op(And, x.Args[0], y)
		case y.Op == Const && y.Imm&(y.Imm+1) == 0 && Add <= x.Op && x.Op <= Mul:
			// Low bits of a result depend on low bits alone, so a chain of narrow arithmetic wraps once.
			if p, q := x.Args[0].lowBits(y.Imm), x.Args[1].lowBits(y.Imm); p != x.Args[0] || q != x.Args[1] {
				return b.Op(And, b.Op(x.Op, p, q), y)
			}
		}
		return b.regroup(v, x, y)
	case Or:
		switch {
		case x == y, y.Is(0):
			return x
		case y.Is(-1):
			return y
		}
		return b.regroup(v, x, y)
	case Xor:
		switch {
		case x == y:
			return b.Const(v.Type, 0)
		case y.Is(0):
			return x
		case y.Is(1) && v.Type == Bool:
			return b.Op(Not, x)
		}
		return b.regroup(v, x, y)
	case Shl, Shr, ShrU:
		switch {
		case y.Is(0):
			return x
		case v.Op == Shl && y.Op == Const:
			return b.OpInt(Mul, x, 1<<y.Imm)
		case v.Op == Shr && x.NonNegative():
			return b.Op(ShrU, x, y)
		}
	}
	return nil
}

// lowBits gives a value, simpler than v if it can, that has the same bits under a mask.
func (v *Value) lowBits(mask uint64) *Value {
	if v.Op == And && v.Args[1].Is(int64(mask)) {
		return v.Args[0]
	}
	return v
}

// withoutOffset takes a multiple of the divisor out of a quotient or a remainder, or what is too little to
// count out of a quotient, so that the rounds of an unrolled loop share what is left. It gives nil if v is no
// such thing.
func (b *Builder) withoutOffset(v, x, y *Value) *Value {
	rest, c := x.offset()
	if y.Op != Const || c <= 0 || y.Int() <= 0 {
		return nil
	}
	divisor := y.Int()
	switch {
	case v.Op == ShrU && divisor < 62:
		divisor = 1 << divisor
	case v.Op == And && divisor < 1<<62:
		divisor = 1 << bits.Len64(y.Imm)
	case v.Op != DivU && v.Op != RemU:
		return nil
	}
	switch {
	case (v.Op == ShrU || v.Op == DivU) && c < min(rest.Alignment(), divisor&-divisor):
		return b.Op(v.Op, rest, y)
	case c%divisor != 0 || !rest.NonNegative(): // else the unsigned sum cannot wrap
		return nil
	case v.Op == And || v.Op == RemU:
		return b.Op(v.Op, rest, y)
	}
	quotient, flags := b.Op(v.Op, rest, y), Flags(0)
	if v.Type == I32 && quotient.most()+uint64(c/divisor) < SmallLimit {
		flags = Small
	}
	return b.Flagged(Add, flags, quotient, b.Int(v.Type, c/divisor))
}

// regroup merges the constants of (x op c) op d.
func (b *Builder) regroup(v, x, y *Value) *Value {
	if y.Op == Const && x.Op == v.Op && x.Args[1].Op == Const {
		return b.Op(v.Op, x.Args[0], b.Op(v.Op, x.Args[1], y))
	}
	return nil
}

// simplifyFloat applies only identities that hold for every operand, unless the instruction is Fast.
func (b *Builder) simplifyFloat(v, x *Value) *Value {
	y := v.Args[len(v.Args)-1]
	fused := func(product *Value) bool { return product.Op == FMul && product.Flags&v.Flags&Fast != 0 }
	switch {
	case v.Op == FNeg && x.Op == FNeg:
		return x.Args[0]
	case v.Op == FAbs && (x.Op == FNeg || x.Op == FAbs):
		return b.Op(FAbs, x.Args[0])
	case v.Op == FMul && y.Op == Const && y.Float() == 1:
		return x
	case v.Op == FDiv && y.Op == Const:
		fraction, exp := math.Frexp(y.Float())
		if (math.Abs(fraction) == 0.5 || v.Flags&Fast != 0 && fraction != 0) && -120 < exp && exp < 120 {
			return b.Flagged(FMul, v.Flags, x, b.Float(v.Type, 1/y.Float()))
		}
	case v.Op == FAdd && fused(x):
		return b.Op(FMA, x.Args[0], x.Args[1], y)
	case v.Op == FAdd && fused(y):
		return b.Op(FMA, y.Args[0], y.Args[1], x)
	case v.Op == FSub && fused(x):
		return b.Op(FMA, x.Args[0], x.Args[1], b.Flagged(FNeg, Fast, y))
	case v.Op == FSub && fused(y):
		return b.Op(FMA, b.Flagged(FNeg, Fast, y.Args[0]), y.Args[1], x)
	case v.Op == FNeg || v.Op == FAbs || v.Flags&Fast != 0:
		return nil
	case Sqrt < v.Op && v.Op != FMA && x.Op == FConvert && v.Type == F64:
		// Rounding a float32 to an integer gives a float32.
		return b.Convert(FConvert, F64, b.Op(v.Op, x.Args[0]))
	}
	return nil
}

// narrowed gives the I32 of which x is the signed extension, or nil.
func (b *Builder) narrowed(x *Value) *Value {
	switch {
	case x.Op == Extend:
		return x.Args[0]
	case x.Op == Const && x.Type == I64 && x.Int() == int64(int32(x.Imm)):
		return b.Const(I32, x.Imm)
	}
	return nil
}

func (b *Builder) simplifyCompare(v, x, y *Value) *Value {
	strict := v.Op == Ne || v.Op == Lt || v.Op == LtU
	if x == y {
		return b.Bool(!strict)
	}
	if p, q := b.narrowed(x), b.narrowed(y); p != nil && q != nil {
		return b.Op(v.Op, p, q)
	}
	if limit, ok := v.Ceiling(); ok && y.Op == Const && limit <= y.Int() {
		return b.Bool(true)
	}
	if v.Op == Eq || v.Op == Ne {
		switch {
		case x.Op == Symbol && y.Op == Symbol, y.Op == Const && y.Imm&x.Zero&x.Type.Mask() != 0, y.Is(0) && x.Type == Ptr && x.neverNil():
			return b.Bool(strict)
		case x.Type == Ptr && x.Op != Const && y.Op != Const:
			p, pOffset := x.Address()
			q, qOffset := y.Address()
			if p == q {
				return b.Bool(pOffset != qOffset == strict)
			}
		case y.Op == Const && x.Op == Select && x.Args[1].isStatic() && x.Args[2].isStatic():
			return b.Op(Select, x.Args[0], b.Op(v.Op, x.Args[1], y), b.Op(v.Op, x.Args[2], y))
		}
		return nil
	}
	if signed := v.Op == Lt || v.Op == Le; signed && (!x.NonNegative() || !y.NonNegative()) {
		if y.Op == Const && y.Int() < 0 && x.NonNegative() || x.Op == Const && x.Int() < 0 && y.NonNegative() {
			return b.Bool(x.Op == Const && x.Int() < 0)
		}
		return nil
	}
	least := func(x *Value) uint64 {
		if x.Op == Const {
			return x.Imm
		}
		return 0
	}
	switch {
	case x.most() < least(y), x.most() == least(y) && !strict:
		return b.Bool(true)
	case y.most() < least(x), y.most() == least(x) && strict:
		return b.Bool(false)
	}
	return nil
}

// Object gives the pointer from which v is derived by offsets alone.
func (v *Value) Object() *Value {
	for v.Op == Field || v.Op == Index {
		v = v.Args[0]
	}
	return v
}

func (b *Builder) simplifyPrecedes(p, q *Value) *Value {
	pBase, pOffset := p.Address()
	qBase, qOffset := q.Address()
	if pBase == qBase {
		return b.Bool(pOffset < qOffset)
	}
	p, q = p.Object(), q.Object()
	if p != q && p.neverNil() && q.neverNil() && (p.Op != Arg || q.Op != Arg) && (p.Op != Shared || q.Op != Shared) {
		return b.Bool(false)
	}
	return nil
}

func (v *Value) isStatic() bool { return v.Op == Const || v.Op == Symbol }

// neverNil relies on launches, which pass a pointer that is not nil even for an empty array.
func (v *Value) neverNil() bool {
	switch v.Object().Op {
	case Local, Shared, SharedBase, Global, Symbol, ArgBlock, Arg:
		return true
	}
	return false
}

func (b *Builder) simplifySelect(cond, x, y *Value) *Value {
	switch {
	case cond.Is(1), x == y:
		return x
	case cond.Is(0):
		return y
	case cond.Op == Not:
		return b.Op(Select, cond.Args[0], y, x)
	case x.Type == Bool && x.Op == Const:
		if x.Is(1) {
			return b.Op(Or, cond, y)
		}
		return b.Op(And, b.Op(Not, cond), y)
	case x.Type == Bool && y.Op == Const:
		if y.Is(0) {
			return b.Op(And, cond, x)
		}
		return b.Op(Or, b.Op(Not, cond), x)
	}
	if p, q := b.narrowed(x), b.narrowed(y); p != nil && q != nil {
		return b.Convert(Extend, I64, b.Op(Select, cond, p, q))
	}
	return nil
}

// simplifyAddress keeps an address in the form Field(Index(Index(base))), so that accesses a constant
// apart share a base.
func (b *Builder) simplifyAddress(v, p *Value) *Value {
	base, offset := p.Address()
	switch {
	case v.Imm == 0:
		return p
	case v.Op == Field && base != p:
		return b.Field(base, offset+v.Int())
	case v.Op == Field:
		return nil
	}
	i, scale := v.Args[1], v.Int()
	exact := i.Type == I64 || i.Flags&Small != 0
	switch {
	case base != p:
		return b.Field(b.Index(base, i, scale), offset)
	case i.Op == Const:
		return b.Field(p, i.Int()*scale)
	case i.Op == Extend:
		return b.Index(p, i.Args[0], scale)
	case exact && i.Op == Add && i.Args[1].Op == Const:
		return b.Field(b.Index(p, i.Args[0], scale), i.Args[1].Int()*scale)
	case exact && i.Op == Mul && i.Args[1].Op == Const:
		return b.Index(p, i.Args[0], i.Args[1].Int()*scale)
	}
	return nil
}

func (b *Builder) simplifyConversion(v, x *Value) *Value {
	switch v.Op {
	case SignExt:
		if x.most()>>(v.Imm-1) == 0 || x.Op == SignExt && x.Imm <= v.Imm {
			return x
		}
		if x.Op == And && x.Args[1].Is(1<<v.Imm-1) {
			return b.Pure(SignExt, I32, 0, v.Imm, x.Args[0])
		}
	case Narrow:
		switch x.Op {
		case Extend, ExtendU:
			return x.Args[0]
		case Item, GroupID, LocalID, LocalIndex:
			if x.Op != Item && x.Op != GroupID || x.most() < 1<<31 {
				return b.Pure(x.Op, I32, 0, x.Imm)
			}
		case Add, Sub, Mul, And, Or, Xor:
			if p, q := x.Args[0], x.Args[1]; p.narrowsFreely() && q.narrowsFreely() {
				return b.Op(x.Op, b.Convert(Narrow, I32, p), b.Convert(Narrow, I32, q))
			}
		}
	case ExtendU:
		if x.NonNegative() {
			return b.Convert(Extend, I64, x)
		}
	case ToFloat:
		if x.Op == Extend {
			return b.Convert(ToFloat, v.Type, x.Args[0])
		}
	case ToFloatU:
		if x.NonNegative() {
			return b.Convert(ToFloat, v.Type, x)
		}
	case FConvert:
		if v.Type == F32 {
			return b.demoted(x)
		}
	case Bitcast:
		switch {
		case x.Type == v.Type:
			return x
		case x.Op == Bitcast:
			return b.Convert(Bitcast, v.Type, x.Args[0])
		}
	}
	return nil
}

func (v *Value) narrowsFreely() bool { return v.Op == Const || v.Op == Extend || v.Op == ExtendU }

// demoted does in float32 what float32(f(float64(x), float64(y))) does, for the operations where
// rounding twice is harmless. This is how Go spells a float32 square root.
func (b *Builder) demoted(x *Value) *Value {
	switch x.Op {
	case FConvert:
		return x.Args[0]
	case FAdd, FSub, FMul, FDiv, FMin, FMax, FNeg, FAbs, Sqrt:
	default:
		return nil
	}
	args := make([]*Value, len(x.Args))
	for i, a := range x.Args {
		switch {
		case a.Op == FConvert:
			args[i] = a.Args[0]
		case a.Op == Const && float64(float32(a.Float())) == a.Float():
			args[i] = b.Float(F32, a.Float())
		default:
			return nil
		}
	}
	return b.Flagged(x.Op, x.Flags, args...)
}
