package probe

import (
	"fmt"
	"math"

	"github.com/gander-gpu/gander/internal/intrinsic"
	"github.com/gander-gpu/gander/kernel"
)

// Version changes with the check, so that a device passes the new one too.
const Version = 1

// The launch has a whole group and one that ends inside a subgroup.
const (
	Items     = 169
	GroupSize = 96
)

// The results of an item.
const (
	product = iota
	quotient
	root
	maximum
	integers
	neighbour
	shuffled
	votes
	total
	results
)

var names = [results]string{
	"x*y + z", "x / y", "a square root", "max(x, y)", "64-bit arithmetic",
	"shared memory after a barrier", "a shuffle", "a vote", "an atomic addition",
}

// Item is the operands of an item, with room for its results.
type Item struct {
	X, Y, Z float32
	Results [results]uint32
}

// Operands gives the kernel's argument.
func Operands() []Item {
	values := []float32{
		0, float32(math.Copysign(0, -1)), 1 + 0x1p-12, -1 - 0x1p-11, 0x1p-126, 0x1.8p-140, 2, 3,
		1 / 7.0, 0x1.fffffep127, 16777215, float32(math.Inf(1)), float32(math.NaN()),
	}
	items := make([]Item, Items)
	for i := range items {
		items[i] = Item{X: values[i/len(values)], Y: values[i%len(values)], Z: values[3]}
	}
	return items
}

func bits(x float32) uint32 {
	if x != x {
		return 1<<32 - 1
	}
	return intrinsic.Float32bits(x)
}

func (it *Item) compute() {
	x, y := it.X, it.Y
	it.Results[product] = bits(float32(x*y) + it.Z)
	it.Results[quotient] = bits(x / y)
	it.Results[root] = bits(intrinsic.Sqrt32(x))
	it.Results[maximum] = bits(max(x, y))
	it.Results[integers] = uint32(int64(int32(bits(x))) * int64(bits(y)) >> 29)
}

// leaves picks the items that return before the barrier.
func leaves(i int) bool { return i%5 == 0 }

// Kernel fills in the results.
func Kernel(t kernel.Thread, items []Item) {
	i, common := t.Index(), kernel.Shared[uint32](t, GroupSize+1)
	it := &items[i]
	it.compute()
	if leaves(i) {
		return
	}
	common[t.Local()] = uint32(i)
	kernel.AtomicAdd(&common[GroupSize], 1)
	t.Barrier()
	it.Results[neighbour], it.Results[total] = common[GroupSize-1-t.Local()], common[GroupSize]
	it.Results[shuffled], it.Results[votes] = kernel.ShuffleXor(t, uint32(i), 17), t.Ballot(i%3 == 0)
}

// Verify describes the first result that is not Go's, or gives "".
func Verify(got []Item) string {
	live := func(i int) bool { return i < Items && !leaves(i) }
	for i, want := range Operands() {
		want.compute()
		first := i - i%GroupSize
		for j := first; j < first+GroupSize && live(i); j++ {
			if !live(j) {
				continue
			}
			want.Results[total]++
			if j-first == GroupSize-1-(i-first) {
				want.Results[neighbour] = uint32(j)
			}
			if j == i^17 || j == i && !live(i^17) {
				want.Results[shuffled] = uint32(j)
			}
			if j/kernel.SubgroupSize == i/kernel.SubgroupSize && j%3 == 0 {
				want.Results[votes] |= 1 << (j % kernel.SubgroupSize)
			}
		}
		for k, x := range got[i].Results {
			if x != want.Results[k] {
				return fmt.Sprintf("%s gave the bits %#x, and Go gives %#x (item %d, x = %g, y = %g)", names[k], x, want.Results[k], i, want.X, want.Y)
			}
		}
	}
	return ""
}
