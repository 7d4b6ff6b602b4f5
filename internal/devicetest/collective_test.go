package devicetest

import (
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
)

type collected[T any] struct{ subgroupTotal, subgroupPrefix, total, prefix, exclusive T }

func collect[T any](t kernel.Thread, op func(a, b T) T, init T, live []bool, src []T, dst []collected[T]) {
	i := t.Index()
	if !live[i] {
		return
	}
	dst[i] = collected[T]{
		kernel.SubgroupReduce(t, src[i], op),
		kernel.SubgroupScan(t, src[i], op),
		kernel.GroupReduce(t, src[i], op),
		kernel.GroupScan(t, src[i], op),
		kernel.GroupScanExclusive(t, src[i], init, op),
	}
}

// valuesOf returns the values of those items that are live.
func valuesOf[T any](src []T, items []int) (values []T) {
	for _, i := range items {
		if i >= 0 {
			values = append(values, src[i])
		}
	}
	return values
}

// testCollect is for operators that are exactly associative.
func testCollect[T any](t *testing.T, c crowd, src []T, init T, op func(a, b T) T) {
	total := func(items []int) T {
		values := valuesOf(src, items)
		return fold(values[1:], values[0], op)
	}
	want := expected(c, func(i int) collected[T] {
		lanes, members, lane, local := c.lanes(i), c.members(i), c.at[i].lane, c.at[i].local.flat
		return collected[T]{
			total(lanes), total(lanes[:lane+1]), total(members), total(members[:local+1]),
			fold(valuesOf(src, members[:local]), init, op),
		}
	})
	checkEach(t, nameOf[T]()+" "+c.name, c.grid, collect[T], op, init, in(c.live), in(src), out(want))
}

// affine is the map x -> a*x + b. Composition is associative and does not commute.
type affine struct{ a, b uint32 }

func compose(f, g affine) affine { return affine{g.a * f.a, g.a*f.b + g.b} }

// An interval can be joined only to the next, so its operator panics on any operands but the right ones.
type interval struct{ from, to int16 }

func join(a, b interval) interval {
	if a.to != b.from {
		panic("not adjacent")
	}
	return interval{a.from, b.to}
}

func leftmostMin(x, y pair[int8, int]) pair[int8, int] {
	if y.a < x.a {
		return y
	}
	return x
}

func TestCollectives(t *testing.T) {
	for _, c := range crowds() {
		maps := mapped(noise[affine](1, len(c.live)), func(f affine) affine { return affine{f.a | 1, f.b} })
		testCollect(t, c, maps, affine{3, 7}, compose)
	}
	const n = 200
	c := newCrowd("most", []int{n}, []int{256}, func(i int) bool { return i < 32 || i%7 != 3 })
	testCollect(t, c, noise[uint8](2, n), 10, plus[uint8])
	testCollect(t, c, noise[uint32](3, n), 10, plus[uint32])
	testCollect(t, c, tabulate(n, func(i int) pair[int8, int] { return pair[int8, int]{int8(-i / 70), i} }), pair[int8, int]{9, -1}, leftmostMin)

	var next int16
	testCollect(t, c, expected(c, func(int) interval {
		next++
		return interval{next - 1, next}
	}), interval{-5, 0}, join)

	for _, special := range [][]float64{{nan, nan}, {1, nan}, {nan, 1}, {0, negZero}, {negZero, 0}, {inf, 0x1p-1074}} {
		two := newCrowd("special", []int{2}, []int{256}, func(int) bool { return true })
		testCollect(t, two, special, inf, least[float64])
	}
}

func least[T number](a, b T) T    { return min(a, b) }
func greatest[T number](a, b T) T { return max(a, b) }

func sumFloats(t kernel.Thread, live []bool, src, dst []float32) {
	if i := t.Index(); live[i] {
		dst[i] = kernel.GroupReduce(t, src[i], plus)
	}
}

// pairwise sums the live items of a block of lanes as a balanced tree.
func pairwise(src []float32, lanes []int) float32 {
	if len(lanes) > 1 {
		return pairwise(src, lanes[:len(lanes)/2]) + pairwise(src, lanes[len(lanes)/2:])
	}
	return fold(valuesOf(src, lanes), 0, plus)
}

func TestFloatSumsHaveAFixedOrder(t *testing.T) {
	for _, c := range crowds() {
		src := mapped(noise[int32](4, len(c.live)), func(v int32) float32 { return float32(v) / 7 })
		want := expected(c, func(i int) (sum float32) {
			for lanes := range slices.Chunk(c.members(i), 32) {
				sum += pairwise(src, lanes)
			}
			return sum
		})
		checkEach(t, c.name, c.grid, sumFloats, in(c.live), in(src), out(want))
	}
}

// countSurvivors calls collectives in a loop, while lanes and whole subgroups leave it.
func countSurvivors(t kernel.Thread, rounds []int, dst []trace) {
	i := t.Index()
	for round := 0; ; round++ {
		if round == rounds[i] {
			return
		}
		dst[i].note(kernel.GroupReduce(t, 1, plus))
		dst[i].note(kernel.GroupScanExclusive(t, 1, round, plus))
	}
}

func TestCollectivesInALoop(t *testing.T) {
	const n = 200
	rounds := tabulate(n, func(i int) int { return i/32*5%4 + i%3 })
	want := tabulate(n, func(i int) (h trace) {
		for round := range rounds[i] {
			count := func(sum, r int) int { return sum + bit(r > round) }
			h.note(fold(rounds, 0, count))
			h.note(fold(rounds[:i], round, count))
		}
		return h
	})
	checkEach(t, "survivors", gander.Range(n), countSurvivors, in(rounds), out(want))
}

// scanAll scans a slice of any length with one group.
func scanAll(t kernel.Thread, carry int32, data []int32) {
	for i := t.Local(); ; i += t.GroupSize() {
		if i >= len(data) {
			return
		}
		v := data[i]
		data[i] = carry + kernel.GroupScan(t, v, plus)
		carry += kernel.GroupReduce(t, v, plus)
	}
}

func TestScanWithACarry(t *testing.T) {
	const n = 20000
	want := tabulate(n, func(i int) int32 { return int32(11 + i) })
	checkEach(t, "ones from 10", gander.Range(256), scanAll, int32(10), inout(slices.Repeat([]int32{1}, n), want))
}

// thinOut calls collectives while the whole group is there, which needs no count of its subgroups, and
// then while all but one of those skip the call.
func thinOut(t kernel.Thread, rounds, kept int, src []affine, dst [][2]affine) {
	i := t.Index()
	for range rounds {
		dst[i][0] = compose(kernel.GroupReduce(t, src[i], compose), kernel.GroupScan(t, src[i], compose))
	}
	if t.Subgroup() == kept {
		dst[i][1] = kernel.GroupScan(t, src[i], compose)
	}
}

func scanWhole(t kernel.Thread, src, dst []affine) {
	dst[t.Index()] = kernel.GroupScanExclusive(t, src[t.Index()], affine{3, 7}, compose)
}

func TestCollectivesOfWholeGroups(t *testing.T) {
	const n, size, kept = 192, 96, 1
	src := mapped(noise[affine](5, n), func(f affine) affine { return affine{f.a | 1, f.b} })
	between := func(from, to int) affine { return fold(src[from:to], affine{1, 0}, compose) }
	grid := gander.Range(n).Group(size)
	checkEach(t, "whole", grid, scanWhole, in(src), out(tabulate(n, func(i int) affine { return compose(affine{3, 7}, between(i-i%size, i)) })))
	checkEach(t, "thinning", grid, thinOut, 2, kept, in(src), out(tabulate(n, func(i int) (want [2]affine) {
		first := i - i%size
		if want[0] = compose(between(first, first+size), between(first, i+1)); i%size/32 == kept {
			want[1] = between(i-i%32, i+1)
		}
		return want
	})))
}
