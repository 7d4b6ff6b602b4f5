package kernelgen

import (
	"math"
	"reflect"
)

// A Launch is a grid and the arguments to run a kernel with.
type Launch struct {
	Range, Group []int // Group is nil for the default
	// Args follow the kernel's first parameter. A *Buffer stands for a slice and a Boxed for a
	// lib.Boxed. A *Buffer that occurs twice is one array.
	Args []any
}

// A Buffer is the contents of a device array before a launch.
type Buffer struct {
	Data any // a slice of one of ElementTypes
}

// Boxed is a Buffer that the kernel takes inside a lib.Boxed.
type Boxed struct{ *Buffer }

// inputs says how to make launches of a kernel.
type inputs struct {
	rank     int  // of the range
	maxItems int  // roughly
	grouped  bool // the group size is always given
	params   []param
}

type param struct {
	name, typ string
	value     func(*trial) any
}

// A trial is a launch in the making.
type trial struct {
	dice
	sizes []int
	items int
	args  map[string]any // so far, by name
	// overrun says that slices whose layout is unsafe are too short for it.
	overrun bool
}

func (t *trial) int(name string) int { return t.args[name].(int) }

// Launches returns three launches of different sizes and arguments, the same on each call.
func (k *Kernel) Launches() []Launch {
	launches := make([]Launch, 3)
	for i := range launches {
		t := &trial{dice: newDice(k.Seed, uint64(i+1)), args: map[string]any{}}
		// The first launch is sound, so that a later one may meet code that was compiled for it.
		t.overrun = i > 0 && t.chance(70)
		group := t.chooseSizes(k.inputs)
		launches[i] = Launch{Range: t.sizes, Group: group}
		for _, p := range k.inputs.params {
			t.args[p.name] = p.value(t)
			launches[i].Args = append(launches[i].Args, t.args[p.name])
		}
	}
	return launches
}

// chooseSizes sets the range and returns the group.
func (t *trial) chooseSizes(in *inputs) (group []int) {
	side := int(math.Round(math.Pow(float64(in.maxItems), 1/float64(in.rank))))
	t.items = 1
	for range in.rank {
		size := t.between(1, side)
		switch n := t.IntN(10); {
		case n < 2:
			size = max(1, 1<<t.IntN(int(math.Log2(float64(side)))+2)+t.between(-1, 1))
		case n < 4:
			size = (size + 3) &^ 3
		}
		t.sizes = append(t.sizes, size)
		t.items *= size
		if in.rank == 1 {
			group = append(group, t.number(1, 4, 7, 32, 32, 33, 48, 64, 64, 96, 100, 128, maxGroup))
		} else {
			group = append(group, t.number(1, 2, 3, 4, 6))
		}
	}
	if in.grouped || t.chance(20) {
		return group
	}
	return nil
}

// maxGroup is the most items that a group has, by default or when its size is given.
const maxGroup = 256

// edge returns an integer at or next to a power of two at which some width overflows.
func (d dice) edge() int {
	return d.number(1, -1)<<d.number(7, 8, 15, 16, 24, 30, 30, 31, 31, 31, 32, 32, 33, 62, 63, 63) +
		d.number(-100, -3, -2, -1, -1, 0, 0, 0, 1, 2)
}

// integer returns a small, an extreme or any integer.
func (d dice) integer() int {
	switch n := d.IntN(10); {
	case n < 4:
		return d.between(-4, 9)
	case n < 6:
		return d.between(-200, 200)
	case n < 8:
		return d.edge()
	}
	return int(d.Uint64()) >> d.number(0, 0, 32, 45)
}

var specialFloats = []float64{
	0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(), 0.5, -1.5, 2.5, 1 + 0x1p-12,
	0x1p-126, -0x1p-149, 0x1p-140, 0x1p-1022, 0x1p-1074, math.MaxFloat32, -math.MaxFloat64, 0x1p100,
}

func (d dice) float() float64 {
	switch n := d.IntN(20); {
	case n < 2:
		return pick(d, specialFloats)
	case n < 7:
		return float64(d.integer())
	}
	return math.Ldexp(d.Float64()-0.5, d.between(-3, 10))
}

// fill sets v, and all that it holds, at random.
func (d dice) fill(v reflect.Value) {
	switch t := v.Type(); {
	case isBool(t):
		v.SetBool(d.chance(50))
	case isSigned(t):
		v.SetInt(int64(d.integer()))
	case isInteger(t):
		v.SetUint(uint64(d.integer()))
	case isFloat(t):
		v.SetFloat(d.float())
	case isComplex(t):
		v.SetComplex(complex(d.float(), d.float()))
	case t.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			d.fill(field)
		}
	default:
		for i := range v.Len() {
			d.fill(v.Index(i))
		}
	}
}
