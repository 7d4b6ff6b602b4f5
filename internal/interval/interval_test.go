package interval

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"
)

func number(r *rand.Rand) int64 {
	anchors := []int64{0, 0, 0, 32, 64, -64, 1 << 30, math.MaxInt32, math.MinInt32, 1 << 32, math.MaxInt64, math.MinInt64, r.Int64()}
	return anchors[r.IntN(len(anchors))] + r.Int64N(9) - 4
}

// around gives a number and an interval that holds it.
func around(r *rand.Rand) (int64, Interval) {
	n, other := number(r), number(r)
	if r.IntN(3) == 0 {
		return n, Exactly(n)
	}
	third := number(r)
	return n, Interval{min(n, other, third), max(n, other, third)}
}

func bit(p bool) int64 {
	if p {
		return 1
	}
	return 0
}

func TestResultsHoldEveryOutcome(t *testing.T) {
	// Each gives what members x and y lead to, and whether they are a case that the operation speaks of.
	models := map[Op]func(x, y int64) (int64, bool){
		Add:     func(x, y int64) (int64, bool) { return x + y, true },
		Sub:     func(x, y int64) (int64, bool) { return x - y, true },
		Mul:     func(x, y int64) (int64, bool) { return x * y, true },
		Div:     func(x, y int64) (int64, bool) { return x / (y + bit(y == 0)), y != 0 },
		Rem:     func(x, y int64) (int64, bool) { return x % (y + bit(y == 0)), y != 0 },
		And:     func(x, y int64) (int64, bool) { return x & y, true },
		Or:      func(x, y int64) (int64, bool) { return [2]int64{x | y, x ^ y}[x&1], true },
		Shl:     func(x, y int64) (int64, bool) { return x << uint64(y), true },
		Shr:     func(x, y int64) (int64, bool) { return x >> uint64(y), true },
		Min:     func(x, y int64) (int64, bool) { return min(x, y), true },
		Max:     func(x, y int64) (int64, bool) { return max(x, y), true },
		Len:     func(x, _ int64) (int64, bool) { return int64(bits.Len64(uint64(x))), true },
		Lt:      func(x, y int64) (int64, bool) { return bit(x < y), true },
		LtU:     func(x, y int64) (int64, bool) { return bit(uint64(x) < uint64(y)), true },
		Eq:      func(x, y int64) (int64, bool) { return bit(x == y), true },
		Wrap32:  func(x, _ int64) (int64, bool) { return int64(int32(x)), true },
		Union:   func(x, y int64) (int64, bool) { return [2]int64{x, y}[x&1], true },
		AtMost:  func(x, y int64) (int64, bool) { return x, x <= y },
		AtLeast: func(x, y int64) (int64, bool) { return x, x >= y },
		Except:  func(x, y int64) (int64, bool) { return x, x != y },
	}
	for op, model := range models {
		r := rand.New(rand.NewPCG(uint64(op), 1))
		for range 50_000 {
			x, xs := around(r)
			y, ys := around(r)
			if want, ok := model(x, y); ok {
				if got := op.apply(xs, ys); want < got.Lo || want > got.Hi {
					t.Fatalf("operation %d of %v and %v gives %v, but %d and %d give %d", op, xs, ys, got, x, y, want)
				}
			}
		}
	}
}

func TestMultiple(t *testing.T) {
	for x, want := range map[Interval]Interval{
		{0, 1023}: {0, 1008}, {-17, 17}: {-16, 16}, {16, 16}: {16, 16}, Any64: {math.MinInt64, math.MaxInt64 - 15},
	} {
		if got := Multiple.apply(x, Exactly(16)); got != want {
			t.Errorf("the multiples of 16 in %v are %v, want %v", x, got, want)
		}
	}
}

func TestReciprocalDivides(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200_000 {
		d, n := 1+r.Int64N(1<<r.IntN(31)), r.Int64N(1<<31)
		m, shift := Reciprocal.apply(Exactly(d), False).Lo, bits.Len64(uint64(d-1))
		for _, n := range []int64{n, n / d * d, max(0, n/d*d-1), math.MaxInt32} {
			if got := int64(uint64(2*n) * uint64(uint32(m)) >> (32 + shift)); got != n/d {
				t.Fatalf("%d/%d comes out as %d", n, d, got)
			}
		}
	}
}

func TestProgramKeepsOnlyWhatIsAskedFor(t *testing.T) {
	var b Builder
	n := b.Arg(Arg64, 8)
	b.Op(Mul, b.Arg(Arg32, 0), n)
	index := b.Op(Union, b.Int(0), b.Op(Sub, n, b.Op(Add, b.Int(3), b.Int(-2))))
	p, outputs := b.Finish([]Ref{index, b.Op(LtU, index, n)})
	values := p.Run([]byte{8: 100, 15: 0}, nil)
	if got := p.Inputs(); len(got) != 1 || got[0] != 8 {
		t.Errorf("the inputs are at %v, want only 8", got)
	}
	if values[outputs[0]] != (Interval{0, 99}) || values[outputs[1]] != True {
		t.Errorf("the index is %v and its check %v", values[outputs[0]], values[outputs[1]])
	}
}
