package selftest

import (
	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// relay passes values around a group's shared memory, while its items leave one after another.
func relay(t kernel.Thread, x, results []uint64) {
	ring, v := kernel.Shared[uint64](t, t.GroupSize()), x[t.Index()]
	for round := uint64(0); ; round++ {
		if round == x[t.Index()]%7 {
			ring[t.Local()] = ^v
			return
		}
		ring[t.Local()] += v
		t.Barrier()
		v = 3*v + ring[(t.Local()+37)%t.GroupSize()]
		results[t.Index()] = v
		t.Barrier()
	}
}

type exchanged struct {
	Votes                      uint32
	Far, Near, Scanned, Looped uint64
}

func mix(a, b uint64) uint64 { return a + b }

// exchange has subgroups with holes, which also take different paths.
func exchange(t kernel.Thread, x []uint64, results []exchanged) {
	v := x[t.Index()]
	if v%5 == 0 {
		return
	}
	r := exchanged{t.Ballot(v&64 != 0), kernel.Shuffle(t, v, int(v>>8%32)), kernel.ShuffleUp(t, v, 1), kernel.SubgroupScan(t, v, mix), v}
	for range t.Subgroup() {
		r.Looped += kernel.ShuffleXor(t, r.Looped, 17)
	}
	results[t.Index()] = r
}

func collect(t kernel.Thread, x []uint64, results [][2]float32) {
	if v := x[t.Index()]; v%9 != 0 {
		add, f := func(a, b float32) float32 { return a + b }, float32(int32(v))
		results[t.Index()] = [2]float32{kernel.GroupReduce(t, f, add), kernel.GroupScan(t, f, add)}
	}
}

// ownArrays indexes an item's own memory, and chooses between a pointer to it and one to shared memory.
func ownArrays(t kernel.Thread, x, results []uint64) {
	var own [61]uint64
	common, v := kernel.Shared[uint64](t, t.GroupSize()), x[t.Index()]
	for range 100 {
		v = v*6364136223846793005 + 1
		p := &own[v>>40%61]
		if v>>63 != 0 {
			p = &common[t.Local()]
		}
		*p += v
		results[t.Index()] += *p
	}
}

type totals[T any] struct{ Add, Min, Max, Xor T }

// integerAtomics gathers totals in shared memory, and then in the device's.
func integerAtomics[T num.Integer](t kernel.Thread, x []T, results []totals[T]) {
	update := func(to *totals[T], from totals[T]) {
		kernel.AtomicAdd(&to.Add, from.Add)
		kernel.AtomicMin(&to.Min, from.Min)
		kernel.AtomicMax(&to.Max, from.Max)
		kernel.AtomicXor(&to.Xor, from.Xor)
	}
	cells, v := kernel.Shared[totals[T]](t, len(results)), x[t.Index()%len(x)]
	update(&cells[t.Index()%len(results)], totals[T]{v, v, v, v})
	if t.Barrier(); t.Local() < len(results) {
		update(&results[t.Local()], cells[t.Local()])
	}
}

// floatAtomics updates a cell of its own for every two of the values, so that no order matters.
func floatAtomics[T float32 | float64](t kernel.Thread, x []T, results []totals[T]) {
	row, column := t.Index2()
	r := &results[t.Index()]
	*r = totals[T]{Add: x[row], Min: x[row], Max: x[row]}
	kernel.AtomicAdd(&r.Add, x[column])
	kernel.AtomicMin(&r.Min, x[column])
	kernel.AtomicMax(&r.Max, x[column])
}

// count adds ones, whose sum is exact in any order.
func count[T kernel.Atomic](t kernel.Thread, ones, results []T) {
	kernel.AtomicAdd(&results[t.Index()%len(results)], ones[0])
}

// handOver has the last group to finish read what all the others wrote.
func handOver(t kernel.Thread, x, results []uint64) {
	total := kernel.GroupReduce(t, x[t.Index()%len(x)]+uint64(t.Index()), mix)
	if t.Local() > 0 {
		return
	}
	results[2+t.Group()] = total
	kernel.Fence()
	if kernel.AtomicAdd(&results[0], 1) == uint64(t.Groups()-1) {
		kernel.Fence()
		for _, v := range results[2:] {
			results[1] += v
		}
	}
}

func integerAtomicCase[T num.Integer]() Case {
	return launched[T, totals[T]](of[T]("atomics"), gander.Range(20*256), integerAtomics[T], integers[T](), 29)
}

func floatAtomicCase[T float32 | float64]() Case {
	x := floats[T]()
	return launched[T, totals[T]](of[T]("atomics"), gander.Range(len(x), len(x)), floatAtomics[T], x, len(x)*len(x))
}

func countCase[T kernel.Atomic](one T) Case {
	return launched[T, T](of[T]("contended addition"), gander.Range(5000), count[T], []T{one}, 3)
}

func groupCases() []Case {
	const n, groups = 2500, 500
	x := noise(n)
	return []Case{
		launched[uint64, uint64]("barriers with early returns", gander.Range(n).Group(200), relay, x, n),
		launched[uint64, uint64]("groups of 1024", gander.Range(n).Group(1024), relay, x, n),
		launched[uint64, exchanged]("votes and shuffles", gander.Range(n).Group(160), exchange, x, n),
		launched[uint64, [2]float32]("group reductions and scans", gander.Range(n).Group(256), collect, x, n),
		launched[uint64, uint64]("an item's own arrays", gander.Range(n), ownArrays, x, n),
		launched[uint64, uint64]("fences between groups", gander.Range(groups*64).Group(64), handOver, x, 2+groups),
		integerAtomicCase[int8](), integerAtomicCase[uint32](), integerAtomicCase[int64](),
		floatAtomicCase[float32](), floatAtomicCase[float64](),
		countCase[float32](1), countCase(num.Convert[num.Float16](1)),
	}
}
