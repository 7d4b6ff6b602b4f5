package gang

import (
	"slices"
	"testing"

	"github.com/gander-gpu/gander/internal/ir"
)

func TestPlans(t *testing.T) {
	array := func(b *ir.Builder) *ir.Value { return b.Arg(ir.Ptr, ir.FirstArg) }
	mark := func(op ir.Op) func(*ir.Builder) {
		return func(b *ir.Builder) { b.Store(8, b.Index(array(b), b.ID(op, 2), 8), b.Int(ir.I64, 1)) }
	}
	barrier := func(b *ir.Builder) { b.Emit(ir.Barrier, ir.Void, 0) }
	vote := func(b *ir.Builder) {
		b.Store(4, array(b), b.Emit(ir.Ballot, ir.I32, 0, b.Bool(true)))
		barrier(b)
	}
	spin := func(b *ir.Builder, op ir.Op, operands ...*ir.Value) {
		b.Loop(nil, nil, func(label *ir.Value) {
			b.BreakIf(b.OpInt(ir.Eq, b.Emit(op, ir.I32, 4, append([]*ir.Value{array(b)}, operands...)...), 0), label)
		})
	}
	lock := func(b *ir.Builder) {
		spin(b, ir.AtomicSwap, b.Int(ir.I32, 1))
		b.Emit(ir.AtomicStore, ir.Void, 4, array(b), b.Int(ir.I32, 0))
	}
	crowded := func(b *ir.Builder) {
		p := b.Index(array(b), b.ID(ir.Item, 2), 160)
		var held []*ir.Value
		for i := range int64(20) {
			held = append(held, b.Load(ir.F64, 8, 0, b.Field(p, 8*i)))
		}
		for _, x := range held {
			b.Store(8, p, x)
		}
	}
	for _, c := range []struct {
		name  string
		group [3]int
		body  func(*ir.Builder)
		want  []Plan
	}{
		{"a map", [3]int{1, 1, 256}, mark(ir.Item), []Plan{{Rows, 32, 1, false}}},
		{"short rows", [3]int{1, 64, 4}, mark(ir.Item), []Plan{{Rows, 32, 1, false}, {Planes, 32, 1, false}}},
		{"many live values", [3]int{1, 1, 256}, crowded, []Plan{{Rows, 16, 1, false}}},
		{"groups", [3]int{1, 1, 256}, mark(ir.LocalID), []Plan{{Groups, 32, 1, false}}},
		{"a gang to each row", [3]int{1, 16, 16}, barrier, []Plan{{Groups, 16, 16, false}}},
		{"gangs across rows", [3]int{1, 64, 2}, barrier, []Plan{{Groups, 32, 4, false}}},
		{"subgroups", [3]int{1, 16, 16}, vote, []Plan{{Groups, 32, 8, false}}},
		{"a lock", [3]int{1, 1, 256}, lock, []Plan{{Rows, 1, 1, false}}},
		{"a chain", [3]int{1, 1, 256}, func(b *ir.Builder) { spin(b, ir.AtomicLoad) }, []Plan{{Rows, 1, 1, false}}},
		{"a wait", [3]int{1, 1, 33}, func(b *ir.Builder) { spin(b, ir.AtomicLoad); barrier(b) }, []Plan{{Groups, 32, 2, true}}},
	} {
		b := ir.NewBuilder(c.name, c.group)
		c.body(b)
		b.Exit()
		kernel := b.Finish()
		got := Plans(kernel, Machine{Registers: 32, VectorBytes: 64})
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the plans are %v, want %v", c.name, got, c.want)
		}
		for _, p := range got {
			if err := ir.Verify(Schedule(kernel, p).Func); err != nil {
				t.Error(err)
			}
		}
	}
}
