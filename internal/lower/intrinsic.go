package lower

import (
	"go/types"
	"strings"

	"github.com/gander-gpu/gander/internal/intrinsic"
	"github.com/gander-gpu/gander/internal/ir"
)

var (
	coordinates = map[string]ir.Op{"Index": ir.Item, "Local": ir.LocalID, "Group": ir.GroupID, "GroupExtent": ir.GroupSize}

	atomics = map[string]ir.Op{
		"AtomicLoad": ir.AtomicLoad, "AtomicStore": ir.AtomicStore, "AtomicSwap": ir.AtomicSwap,
		"AtomicCompareAndSwap": ir.AtomicCAS, "AtomicAdd": ir.AtomicAdd, "AtomicMin": ir.AtomicMin, "AtomicMax": ir.AtomicMax,
		"AtomicAnd": ir.AtomicAnd, "AtomicOr": ir.AtomicOr, "AtomicXor": ir.AtomicXor,
		"AtomicAddF16": ir.AtomicAddF16, "AtomicAddBF16": ir.AtomicAddBF16,
	}
)

// intrinsic lowers a call of a function of package intrinsic, if an operation stands for it.
func (f *function) intrinsic(name string, sig *types.Signature, typeArgs []types.Type, args value) (value, bool) {
	if form, ok := ir.Intrinsics[name]; ok {
		return value{f.Pure(form.Op, form.Out, 0, 0, args...)}, true
	}
	if op, ok := coordinates[name]; ok {
		return value{f.ID(op, axis(args[1]))}, true
	}
	for op, function := range ir.TileIntrinsics {
		if function == name {
			const elemSize = 2
			return f.EmitResults(op, f.scalars(sig.Results()), elemSize, args[1:]...).Results, true
		}
	}
	ordered, relaxed := strings.CutSuffix(name, "Relaxed")
	if op, ok := atomics[ordered]; ok {
		elem, _ := pointee(sig.Params().At(0).Type())
		return f.atomic(op, relaxed, f.shape(elem).leaves[0], args), true
	}
	switch name {
	case "Extent":
		return value{f.Extent(axis(args[1]))}, true
	case "ClassOf":
		return value{f.Int(ir.I32, int64(classOf(typeArgs[0])))}, true
	case "LocalIndex":
		return value{f.ID(ir.LocalIndex, 0)}, true
	case "Barrier":
		f.Emit(ir.Barrier, ir.Void, 0)
	case "Fence":
		f.Emit(ir.Fence, ir.Void, 0)
	case "QuitIfPanicked":
		f.Emit(ir.Quit, ir.Void, 0)
	case "requireSubgroup":
	case "StoreAsync":
		return nil, f.storeAsync(typeArgs[0], args[0], args[1:])
	case "AwaitStores":
		f.Emit(ir.Await, ir.Void, 0, args[0])
	case "AllLive":
		return value{f.Emit(ir.AllLive, ir.Bool, 0)}, true
	case "Ballot":
		return value{f.Emit(ir.Ballot, ir.I32, 0, args[1])}, true
	case "Shuffle":
		return f.shuffle(typeArgs[0], args[1:len(args)-1], args[len(args)-1]), true
	case "Shared", "Scratch":
		return f.shared(typeArgs[0], args[1], name == "Scratch"), true
	default:
		return nil, false
	}
	return nil, true
}

func classOf(t types.Type) intrinsic.Class {
	switch info := basicInfo(t); {
	case info&types.IsUnsigned != 0:
		return intrinsic.Unsigned
	case info&types.IsInteger != 0:
		return intrinsic.Signed
	case info&types.IsFloat != 0:
		return intrinsic.Floating
	case info&types.IsComplex != 0:
		return intrinsic.Complex
	}
	return intrinsic.NotNumeric
}

func axis(v *ir.Value) int {
	if v.Op != ir.Const {
		panic("lower: an axis is not constant")
	}
	return int(v.Imm)
}

func (f *function) atomic(op ir.Op, relaxed bool, l leaf, args value) value {
	f.checkNil(args[0])
	if !l.signed && !l.typ.IsFloat() && (op == ir.AtomicMin || op == ir.AtomicMax) {
		op++
	}
	t := l.typ
	if op <= ir.AtomicCAS || op >= ir.AtomicAnd { // these only move bits
		t = t.Word()
	}
	for i, x := range args[1:] {
		args[i+1] = f.wrap(leaf{typ: t, size: l.size}, f.Convert(ir.Bitcast, t, x))
	}
	if op == ir.AtomicStore {
		t = ir.Void
	}
	old := f.Emit(op, t, uint64(l.size), args...)
	if relaxed {
		old.Flags |= ir.Relaxed
	}
	if t == ir.Void {
		return nil
	}
	return value{f.wrap(l, f.Convert(ir.Bitcast, l.typ, old))}
}

// storeAsync reports false for a value that is held in memory, which is left to an ordinary store.
func (f *function) storeAsync(t types.Type, p *ir.Value, v value) bool {
	f.checkNil(p)
	s := f.shape(t)
	for i, l := range s.leaves {
		f.Emit(ir.Store, ir.Void, uint64(l.size), f.Field(p, l.offset), v[i]).Flags = ir.Async
	}
	return !s.large
}

func (f *function) shared(elem types.Type, n *ir.Value, reused bool) value {
	s := f.shape(elem)
	if s.pointers {
		f.refuse("cannot keep a %s in shared memory: it holds addresses, which mean nothing to other items; keep indices", typeName(elem))
	}
	var key uint64
	if reused {
		key = uint64(s.number)
	}
	return value{f.Emit(ir.Shared, ir.Ptr, key, n, f.int(s.size)), n, n}
}

// shuffle moves a value between lanes, 32 bits at a time.
func (f *function) shuffle(t types.Type, v value, lane *ir.Value) value {
	if f.shape(t).pointers {
		f.refuse("cannot shuffle a %s: it holds addresses, which mean nothing to other items; shuffle indices", typeName(t))
	}
	lane = f.OpInt(ir.And, f.Resize(ir.I32, lane), ir.SubgroupSize-1)
	live := f.Emit(ir.Ballot, ir.I32, 0, f.Bool(true))
	own := f.OpInt(ir.And, f.Resize(ir.I32, f.ID(ir.LocalIndex, 0)), ir.SubgroupSize-1)
	dead := f.OpInt(ir.Eq, f.OpInt(ir.And, f.Op(ir.ShrU, live, lane), 1), 0)
	lane = f.Op(ir.Select, f.Op(ir.And, f.OpInt(ir.Ne, live, -1), dead), own, lane)
	small := func(v value) value {
		moved := make(value, len(v))
		for i, x := range v {
			moved[i] = f.shuffleScalar(x, lane)
		}
		return moved
	}
	if !f.shape(t).large {
		return small(v)
	}
	moved := f.local(t)
	f.eachPart(t, value{moved, v[0]}, nil, func(t types.Type, p []*ir.Value) {
		f.store(t, p[0], small(f.load(operand{typ: t, addr: p[1]})))
	})
	return value{moved}
}

func (f *function) shuffleScalar(x, lane *ir.Value) *ir.Value {
	switch x.Type {
	case ir.I32:
		return f.Emit(ir.Shuffle, ir.I32, 0, x, lane)
	case ir.Bool:
		return f.OpInt(ir.Ne, f.shuffleScalar(f.Op(ir.Select, x, f.Int(ir.I32, 1), f.Int(ir.I32, 0)), lane), 0)
	case ir.I64:
		half := func(x *ir.Value) *ir.Value {
			return f.Convert(ir.ExtendU, ir.I64, f.shuffleScalar(f.Resize(ir.I32, x), lane))
		}
		return f.Op(ir.Or, half(x), f.OpInt(ir.Shl, half(f.OpInt(ir.ShrU, x, 32)), 32))
	}
	return f.Convert(ir.Bitcast, x.Type, f.shuffleScalar(f.Convert(ir.Bitcast, x.Type.Word(), x), lane))
}
