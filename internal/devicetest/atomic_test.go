package devicetest

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// An update is an atomic operation and what it must leave in a cell that held old.
type update[T any] struct {
	name   string
	result func(old, v T) T
}

// arithmeticAtomics applies operation k of [arithmeticUpdates] and returns the old value.
func arithmeticAtomics[T kernel.Atomic](k int, p *T, v T) T {
	switch k {
	case 0:
		return kernel.AtomicAdd(p, v)
	case 1:
		return kernel.AtomicMin(p, v)
	case 2:
		return kernel.AtomicMax(p, v)
	case 3:
		return kernel.AtomicSwap(p, v)
	}
	old := kernel.AtomicLoad(p)
	var zero T
	switch {
	case k == 4:
		kernel.AtomicStore(p, v)
	case kernel.AtomicCompareAndSwap(p, v, zero):
		return zero
	}
	return old
}

func arithmeticUpdates[T any](add, lesser, greater func(a, b T) T) []update[T] {
	replace := func(_, v T) T { return v }
	return []update[T]{
		{"add", add}, {"min", lesser}, {"max", greater}, {"swap", replace}, {"store", replace},
		{"compare and swap", func(old, v T) (zero T) {
			if bytes.Equal(memory([]T{old}), memory([]T{v})) {
				return zero
			}
			return old
		}},
	}
}

func bitwiseAtomics[T integer](k int, p *T, v T) T {
	switch k {
	case 0:
		return kernel.AtomicAnd(p, v)
	case 1:
		return kernel.AtomicOr(p, v)
	}
	return kernel.AtomicXor(p, v)
}

func bitwiseUpdates[T integer]() []update[T] {
	return []update[T]{
		{"and", func(a, b T) T { return a & b }},
		{"or", func(a, b T) T { return a | b }},
		{"xor", func(a, b T) T { return a ^ b }},
	}
}

// updateCells has item i update cell i%len(cells). One group works on a copy in shared memory, if asked.
func updateCells[T any](t kernel.Thread, atomic func(int, *T, T) T, k int, inShared bool, cells, operands, olds []T) {
	i := t.Index()
	shared := kernel.Shared[T](t, len(cells))
	if !inShared {
		olds[i] = atomic(k, &cells[i%len(cells)], operands[i])
		return
	}
	if i < len(cells) {
		shared[i] = cells[i]
	}
	t.Barrier()
	olds[i] = atomic(k, &shared[i%len(cells)], operands[i])
	t.Barrier()
	if i < len(cells) {
		cells[i] = shared[i]
	}
}

// inBothMemories runs test on each device with a grid of n items for global and for shared memory.
func inBothMemories(t *testing.T, name string, n int, test func(t *testing.T, dev *gander.Device, grid gander.Grid, inShared bool)) {
	t.Run(name, func(t *testing.T) {
		each(t, func(t *testing.T, dev *gander.Device) {
			t.Run("global", func(t *testing.T) { test(t, dev, gander.Range(n).Group(64), false) })
			t.Run("shared", func(t *testing.T) { test(t, dev, gander.Range(n).Group(768), true) })
		})
	})
}

// testAlone gives each pair of values a cell of its own, next to the others.
func testAlone[T any](t *testing.T, values []T, atomic func(int, *T, T) T, updates []update[T]) {
	pairs := square(values)
	cells, operands := mapped(pairs, func(p pair[T, T]) T { return p.a }), mapped(pairs, func(p pair[T, T]) T { return p.b })
	for k, u := range updates {
		want := mapped(pairs, func(p pair[T, T]) T { return u.result(p.a, p.b) })
		olds := cells
		if u.name == "compare and swap" {
			olds = want // zero tells of success
		}
		inBothMemories(t, u.name, len(pairs), func(t *testing.T, dev *gander.Device, grid gander.Grid, inShared bool) {
			check(t, dev, grid, updateCells[T], atomic, k, inShared, inout(cells, want), in(operands), out(olds))
		})
	}
}

// testContended has all items update three cells, with operands whose order does not matter.
func testContended[T any](t *testing.T, operands []T, atomic func(int, *T, T) T, updates []update[T]) {
	for k, u := range updates {
		want := slices.Clone(operands[:3])
		for i, v := range operands {
			want[i%3] = u.result(want[i%3], v)
		}
		n := len(operands)
		inBothMemories(t, u.name+" contended", n, func(t *testing.T, dev *gander.Device, grid gander.Grid, inShared bool) {
			check(t, dev, grid, updateCells[T], atomic, k, inShared, inout(operands[:3], want), in(operands), zeros[T](t, dev, n))
		})
	}
}

func testIntegerAtomics[T integer](t *testing.T) {
	t.Run(nameOf[T](), func(t *testing.T) {
		arithmetic := arithmeticUpdates(plus[T], least[T], greatest[T])
		testAlone(t, integers[T](), arithmeticAtomics[T], arithmetic)
		testAlone(t, integers[T](), bitwiseAtomics[T], bitwiseUpdates[T]())
		testContended(t, noise[T](1, 600), arithmeticAtomics[T], arithmetic[:3])
		testContended(t, noise[T](2, 600), bitwiseAtomics[T], bitwiseUpdates[T]())
	})
}

func TestIntegerAtomics(t *testing.T) {
	for _, test := range []func(*testing.T){
		testIntegerAtomics[int8], testIntegerAtomics[int16], testIntegerAtomics[int32], testIntegerAtomics[int64],
		testIntegerAtomics[uint8], testIntegerAtomics[uint16], testIntegerAtomics[uint32], testIntegerAtomics[uint64],
		testIntegerAtomics[int], testIntegerAtomics[level],
	} {
		test(t)
	}
}

// testFloatAtomics works out its answers in float64, which is exact enough for narrower sums.
func testFloatAtomics[T kernel.Atomic](t *testing.T, smallest float64, from func(float64) T, to func(T) float64) {
	t.Run(nameOf[T](), func(t *testing.T) {
		lift := func(f func(a, b float64) float64) func(a, b T) T {
			return func(a, b T) T { return from(f(to(a), to(b))) }
		}
		updates := arithmeticUpdates(lift(plus), lift(least), lift(greatest))
		values := []float64{0, negZero, 1, -1, -5, 0.1, 257, 2049, 65504, 3e38, smallest, -3 * smallest, 1000 * smallest, inf, -inf, nan, -nan}
		testAlone(t, mapped(values, from), arithmeticAtomics[T], updates)

		// No partial sum of a cell's 200 operands is too large for the narrowest type.
		operands := mapped(noise[uint8](3, 600), func(v uint8) T { return from([...]float64{1, 1, -1, negZero}[v%4]) })
		testContended(t, operands, arithmeticAtomics[T], updates[:3])
		operands = slices.Clone(operands)
		operands[301] = from(nan)
		testContended(t, operands, arithmeticAtomics[T], updates[:3])
	})
}

func convert[To, From float](x From) To { return To(x) }

func TestFloatAtomics(t *testing.T) {
	testFloatAtomics(t, 0x1p-1074, convert[float64, float64], convert[float64, float64])
	testFloatAtomics(t, 0x1p-149, convert[float32, float64], convert[float64, float32])
	testFloatAtomics(t, 0x1p-149, convert[celsius, float64], convert[float64, celsius])
	testFloatAtomics(t, 0x1p-24, num.Convert[num.Float16, float64], num.Float16.Float64)
	testFloatAtomics(t, 0x1p-133, num.Convert[num.BFloat16, float64], num.BFloat16.Float64)
}

// takeTicket increments a counter in one of three ways, and marks the value that it found.
func takeTicket[T integer](t kernel.Thread, way int, counter []T, taken []int32) {
	var ticket T
	switch way {
	case 0:
		ticket = kernel.AtomicAdd(&counter[1], 1)
	case 1:
		for done := false; !done; {
			ticket = kernel.AtomicLoad(&counter[1])
			done = kernel.AtomicCompareAndSwap(&counter[1], ticket, ticket+1)
		}
	default:
		ticket = kernel.AtomicSwap(&counter[1], T(t.Index()+1))
	}
	kernel.AtomicAdd(&taken[ticket], 1)
}

func testTickets[T integer](t *testing.T) {
	const n = 250
	for way := range 3 {
		t.Run(fmt.Sprint(nameOf[T](), " ", way), func(t *testing.T) {
			each(t, func(t *testing.T, dev *gander.Device) {
				counter, taken := upload(t, dev, []T{11, 0, 33, 44}), zeros[int32](t, dev, n+1)
				launch(t, dev, gander.Range(n).Group(50), takeTicket[T], way, counter, taken)
				last := 125 * T(2)
				if way == 2 {
					last = read(t, counter)[1]
				}
				expect(t, counter, []T{11, last, 33, 44})
				expect(t, taken, tabulate(n+1, func(i int) int32 { return int32(bit(i != int(last))) }))
			})
		})
	}
}

func TestEachTicketIsTakenOnce(t *testing.T) {
	testTickets[uint8](t)
	testTickets[int16](t)
	testTickets[int32](t)
	testTickets[uint64](t)
}

// lastGroupSums has each group publish a plain value, and the last to finish read them all.
func lastGroupSums(t kernel.Thread, finished []int32, parts, total []int) {
	sum := kernel.GroupReduce(t, t.Index(), plus)
	if t.Local() != 0 {
		return
	}
	parts[t.Group()] = sum
	kernel.Fence()
	if int(kernel.AtomicAdd(&finished[0], 1)) == t.Groups()-1 {
		kernel.Fence()
		total[0] = fold(parts, 0, plus)
	}
}

// addUnderLock makes a plain update between an acquire and a release.
func addUnderLock(t kernel.Thread, lock []int32, total []int) {
	if t.Local() != 0 {
		return
	}
	for {
		if kernel.AtomicCompareAndSwap(&lock[0], 0, 1) {
			total[0] += t.Group()
			kernel.AtomicStore(&lock[0], 0)
			return
		}
	}
}

func TestMemoryOrder(t *testing.T) {
	const groups, n = 200, 200 * 32
	grid := gander.Range(n).Group(32)
	parts := tabulate(groups, func(g int) int { return fold(span(32*g, 32*g+32), 0, plus) })
	checkEach(t, "fences", grid, lastGroupSums, out([]int32{groups}), out(parts), out([]int{n * (n - 1) / 2}))
	checkEach(t, "a lock", grid, addUnderLock, out([]int32{0}), out([]int{groups * (groups - 1) / 2}))
}
