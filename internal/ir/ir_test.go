package ir

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// sumBelow adds the odd numbers below its parameter.
func sumBelow() *Func {
	b := NewBuilder("sumBelow", [3]int{})
	n, sum := b.Param(I64), NewVar(b.Int(I64, 0))
	b.Count(b.Int(I64, 0), n, b.Int(I64, 1), []*Var{sum}, func(i, _ *Value) {
		b.OpInt(Mul, i, 7) // dead
		b.If(b.OpInt(Ne, b.OpInt(And, i, 1), 0), []*Var{sum}, func(*Value) { sum.Value = b.Op(Add, sum.Value, i) }, nil)
	})
	b.Return(sum.Value)
	return b.Finish()
}

func TestPrintedForm(t *testing.T) {
	const want = `func sumBelow(v1 i64) {
  v2 i64 = loop L1 v3 i64 = 0, v4 i64 = 0 {
    v5 bool = le v1, v3
    if L2 v5 {
      break L1, v4
    }
    v6 i64 = and v3, 1
    v7 bool = ne v6, 0
    v8 i64 = add v3, v4
    v9 i64 = select v7, v8, v4
    v10 i64 = add v3, 1
    continue v10, v9
  }
  return v2
}
`
	if got := Rewrite(sumBelow(), nil).String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestVerifierFindsDamage(t *testing.T) {
	if err := Verify(sumBelow()); err != nil {
		t.Fatal(err)
	}
	for want, damage := range map[string]func(f *Func, loop *Value){
		"out of scope":       func(f *Func, loop *Value) { f.Body.Last().Args[0] = loop.Params[0] },
		"only terminator":    func(_ *Func, loop *Value) { loop.Body = loop.Body[:len(loop.Body)-1] },
		"does not follow":    func(_ *Func, loop *Value) { loop.Body[0].Type = I32 },
		"defined twice":      func(_ *Func, loop *Value) { loop.Body = append(Region{loop.Body[0]}, loop.Body...) },
		"outside its target": func(f *Func, loop *Value) { f.Body[1] = &Value{Op: Break, Target: loop.Body[1], Nest: &noNest} },
		"lists 0 breaks":     func(_ *Func, loop *Value) { loop.Breaks = nil },
	} {
		f := sumBelow()
		damage(f, f.Body[0])
		if err := Verify(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func evaluate(v *Value, params []uint64) uint64 {
	switch v.Op {
	case Const:
		return v.Imm
	case Param:
		return params[v.Imm]
	}
	var in [3]uint64
	for i, a := range v.Args {
		in[i] = evaluate(a, params)
	}
	return Eval(v.Op, v.InType(), v.Type, v.Imm, in[0], in[1], in[2])
}

// TestSimplifyingKeepsMeaning builds random expressions, and holds each, and its known bits, to the
// value that its operation has on its operands.
func TestSimplifyingKeepsMeaning(t *testing.T) {
	binary := []Op{Add, Add, Sub, Sub, Mul, Mul, MulHi, MulHiU, Div, DivU, Rem, RemU, Min, MinU, Max, MaxU, And, And, Or, Xor, Shl, Shr, ShrU}
	for seed := range uint64(3000) {
		r, b := rand.New(rand.NewPCG(seed, 0)), NewBuilder("f", [3]int{})
		bits := func() uint64 {
			return [...]uint64{0, 1, 255, 1 << 31, 1 << 63, 1 << r.IntN(64), r.Uint64()}[r.IntN(7)] - r.Uint64N(2)
		}
		params := []uint64{bits() & I32.Mask(), bits() & I32.Mask(), bits(), bits()}
		pool := map[Type][]*Value{I32: {b.Param(I32), b.Param(I32)}, I64: {b.Param(I64), b.Param(I64)}, Bool: {b.Bool(true), b.Bool(false)}}
		pick := func(t Type) *Value {
			if r.IntN(3) == 0 {
				return b.Const(t, bits())
			}
			return pool[t][len(pool[t])-1-r.IntN(min(4, len(pool[t])))]
		}
		for range 24 {
			in := [...]Type{I32, I64}[r.IntN(2)]
			op, out, imm, args := binary[r.IntN(len(binary))], in, uint64(0), []*Value{pick(in), pick(in)}
			switch kind := r.IntN(12); {
			case kind < 2:
				op, out = Eq+Op(r.IntN(6)), Bool
			case kind == 2:
				op, args = Select, append([]*Value{pick(Bool)}, args...)
			case kind == 3:
				op, out, args = And+Op(r.IntN(3)), Bool, []*Value{pick(Bool), b.Op(Not, pick(Bool))}
			case kind == 4:
				op, imm, out, args = SignExt, 8<<r.IntN(2), I32, []*Value{pick(I32)}
			case kind == 5 && in == I32:
				op, out, args = Extend+Op(r.IntN(2)), I64, args[:1]
			case kind == 5:
				op, out, args = Narrow, I32, args[:1]
			case op >= Shl:
				args[1] = b.OpInt(And, args[1], int64(in.Bits()-1))
			case Div <= op && op <= RemU && evaluate(args[1], params) == 0:
				continue
			}
			want := evaluate(&Value{Op: op, Type: out, Imm: imm, Args: args}, params)
			v := b.Pure(op, out, 0, imm, args...)
			if got := evaluate(v, params); got != want || got&v.Zero != 0 {
				t.Fatalf("seed %d: %v gives %#x with known zeros %#x, want %#x", seed, op, got, v.Zero, want)
			}
			pool[out] = append(pool[out], v)
		}
	}
}
