package dist

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/num"
)

// expect reports with Errorf, so that a rank goes on to the calls that the others make.
func expect[T any](t *testing.T, what string, x array.Expr[T], want []T) {
	t.Helper()
	if got, err := x.Read(); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%v: %s gave %v and\n%.300s, want\n%.300s", job, what, err, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Errorf("%v: %v", job, err)
	}
}

func tabulate[T any](n int, f func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = f(i)
	}
	return values
}

func numbers(rank, n int) []int32 {
	return tabulate(n, func(i int) int32 { return int32(rank<<20 + i) })
}

// lengths fit in a note, in a part, and in several parts of the size that smallParts sets.
var lengths = []int{0, 1, 5, 1025, 5003}

func smallParts(t *testing.T) {
	part, block, gathered := partSize, minBlockSize, maxGathered
	partSize, minBlockSize, maxGathered = 10_000, 1000, 16
	t.Cleanup(func() { partSize, minBlockSize, maxGathered = part, block, gathered })
}

// strided makes a view that is not contiguous.
func strided(n int) *array.Array[int32] { return array.Zeros[int32](dev, n, 2).Index(1, 1) }

func TestRankNumbers(t *testing.T) {
	want := tabulate(job.Size(), func(rank int) [2]int { return [2]int{rank, rank} })
	expect(t, "the ranks", AllGather(job, array.Full(dev, [2]int{job.Rank(), job.LocalRank()})), want)
	check(t, job.Barrier())
}

var nowhere *int

func TestRankKeepsGoSignals(t *testing.T) {
	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("a nil dereference did not panic")
		}
	}()
	*nowhere = 1
}

func TestRankSendRecv(t *testing.T) {
	smallParts(t)
	before, after := job.Neighbours(true)
	for _, n := range lengths {
		x, view := array.From(dev, numbers(job.Rank(), n)), strided(n)
		check(t, SendRecv(job, x.Flip(0), after, view.Flip(0), before, -n))
		expect(t, "a view", view, numbers(before, n))
		check(t, SendRecv(job, x, after, x, before, math.MaxInt))
		expect(t, "in place", x, numbers(before, n))
		if job.Size() > 1 && job.Rank() == 0 {
			check(t, Send(job, array.Add(x, array.Scalar[int32](1)), 1, 0))
		} else if job.Rank() == 1 {
			check(t, Recv(job, x, 0, 0))
			expect(t, "an expression", x, numbers(job.Size()-1, n+1)[1:])
		}
	}
}

func TestRankGoroutinesDoNotDeadlock(t *testing.T) {
	var all sync.WaitGroup
	for k := range 8 * job.Size() {
		peer, tag := k%job.Size(), k/job.Size()
		n := []int{3, 3000}[tag%2]
		all.Go(func() {
			for round := range 3 {
				check(t, Send(job, array.From(dev, numbers(job.Rank()+tag+round, n)), peer, tag))
			}
		})
		all.Go(func() {
			for round := range 3 {
				x := array.Zeros[int32](dev, n)
				check(t, Recv(job, x, peer, tag))
				expect(t, "Recv", x, numbers(peer+tag+round, n))
			}
		})
	}
	for range 10 {
		expect(t, "Sum", Sum(job, array.Full(dev, 1)), []int{job.Size()})
	}
	all.Wait()
	job.post.mu.Lock()
	defer job.post.mu.Unlock()
	if free := len(job.post.freeSlots); free != job.post.usedSlots {
		t.Errorf("%d of %d slots are free", free, job.post.usedSlots)
	}
}

func TestRankBroadcastAndGather(t *testing.T) {
	smallParts(t)
	for i, n := range lengths {
		root, x := i%job.Size(), array.From(dev, numbers(job.Rank(), n))
		all := AllGather(job, x)
		expect(t, "AllGather", all, slices.Concat(tabulate(job.Size(), func(rank int) []int32 { return numbers(rank, n) })...))
		if !slices.Equal(all.Shape(), []int{job.Size(), n}) {
			t.Errorf("AllGather gave the shape %v", all.Shape())
		}
		view := strided(n)
		check(t, errors.Join(array.Assign(view, x), Broadcast(job, view, root), Broadcast(job, x, root)))
		expect(t, "Broadcast", x, numbers(root, n))
		expect(t, "Broadcast to a view", view, numbers(root, n))
	}
}

// inPairs is the order that AllReduce promises.
func inPairs[T any](values []T, op func(a, b T) T) T {
	if len(values) == 1 {
		return values[0]
	}
	half := 1
	for 2*half < len(values) {
		half *= 2
	}
	return op(inPairs(values[:half], op), inPairs(values[half:], op))
}

func expectReduced[T any](t *testing.T, what string, reduce func(*Job, array.Expr[T]) *array.Array[T], op func(a, b T) T, value func(rank, i int) T) {
	t.Helper()
	for _, n := range lengths {
		x := array.From(dev, tabulate(n, func(i int) T { return value(job.Rank(), i) }), 1, n)
		got := reduce(job, x)
		expect(t, what, got, tabulate(n, func(i int) T {
			return inPairs(tabulate(job.Size(), func(rank int) T { return value(rank, i) }), op)
		}))
		if !slices.Equal(got.Shape(), x.Shape()) {
			t.Errorf("%s gave the shape %v for %v", what, got.Shape(), x.Shape())
		}
	}
}

// nest is neither commutative nor associative, and panics on the zeros that pad a block.
func nest(a, b int64) int64 { return 31*a + b + 1000/b }

func TestRankReductions(t *testing.T) {
	smallParts(t)
	expectReduced(t, "Sum", Sum, num.Add[float32], func(rank, i int) float32 { return float32(math.Tan(float64(7*i + rank))) })
	expectReduced(t, "AllReduce", func(j *Job, x array.Expr[int64]) *array.Array[int64] { return AllReduce(j, x, nest) },
		nest, func(rank, i int) int64 { return int64(1 + rank + i) })
	special := func(rank, i int) float64 {
		return []float64{0, math.Copysign(0, -1), math.NaN(), 1, math.Inf(-1)}[i/int(math.Pow(5, float64(rank)))%5]
	}
	expectReduced(t, "Min", Min, func(a, b float64) float64 { return min(a, b) }, special)
	expectReduced(t, "Max", Max, func(a, b float64) float64 { return max(a, b) }, special)
	expectReduced(t, "UnorderedSum", UnorderedSum, num.Add[float32], func(rank, i int) float32 { return float32(rank + i) })
	half := num.Convert[num.BFloat16, int]
	expectReduced(t, "UnorderedSum", UnorderedSum, num.Add[num.BFloat16], func(rank, i int) num.BFloat16 { return half(rank + i%9) })
	own := half(1) // adding it to 256 in 8 bits of precision changes nothing
	if job.Rank() == 0 {
		own = half(256)
	}
	expect(t, "Sum of small floats", Sum(job, array.Full(dev, own)), []num.BFloat16{half(255 + job.Size())})
}

func TestRankHalo(t *testing.T) {
	smallParts(t)
	const width, untouched = 2, -1
	for _, across := range []int{0, 3, 1500} {
		for axis := range 2 {
			for _, periodic := range []bool{false, true} {
				total := 3*job.Size() + 1
				first, end := job.Share(total, job.Rank())
				cells := func(ghosts bool) []int32 {
					return tabulate((end-first+2*width)*across, func(i int) int32 {
						row := first - width + i/across
						if own, outside := first <= row && row < end, row < 0 || row >= total; !own && (!ghosts || outside && !periodic) {
							return untouched
						}
						return int32((row+total)%total*across + i%across)
					})
				}
				x := array.From(dev, cells(false), end-first+2*width, across)
				before, after := job.Neighbours(periodic)
				check(t, Halo(job, x.Transpose(axis, 1-axis), axis, width, before, after))
				expect(t, fmt.Sprint("Halo ", across, axis, periodic), x, cells(true))
			}
		}
	}
}

func TestRankHaloFillsCorners(t *testing.T) {
	across := 2 - job.Size()%2 // ranks side by side
	down := job.Size() / across
	rankAt := func(dy, dx int) int {
		return (job.Rank()/across+dy+down)%down*across + (job.Rank()%across+dx+across)%across
	}
	x := array.Full(dev, job.Rank(), 3, 3)
	check(t, errors.Join(Halo(job, x, 0, 1, rankAt(-1, 0), rankAt(1, 0)), Halo(job, x, -1, 1, rankAt(0, -1), rankAt(0, 1))))
	expect(t, "Halo", x, tabulate(9, func(i int) int { return rankAt(i/3-1, i%3-1) }))
}

func TestRankCardSendsToItself(t *testing.T) {
	x, y := array.From(dev, numbers(7, 5000)), array.Zeros[int32](dev, 5000)
	from, to := outgoing[int32](x), incoming(y)
	used := false
	check(t, job.together(proposal{}, from, func(r route) error {
		if _, used = r.(cardRoute); !used {
			return nil
		}
		return r.transfer(leg{from, job.Rank(), 0, false}, leg{to, job.Rank(), 0, true})
	}))
	if !used {
		t.Skip("NCCL is not in use")
	}
	expect(t, "NCCL", y, numbers(7, 5000))
}

func TestHugeMessages(t *testing.T) {
	if job.Size() != 2 {
		t.Skip("TestJobWithHugeMessages runs it")
	}
	const n = 1<<31 + 4097
	x := array.Zeros[byte](dev, n)
	defer x.Free()
	places := []int{0, 1<<31 - 1, 1 << 31, n - 1}
	for round, move := range []func() error{
		func() error {
			if job.Rank() == 0 {
				return Send(job, x, 1, 0)
			}
			return Recv(job, x, 0, 0)
		},
		func() error { return Broadcast(job, x, 1) },
	} {
		for k, i := range places {
			if job.Rank() == round {
				check(t, x.Set(byte(10*round+k+1), i))
			}
		}
		check(t, move())
		for k, i := range places {
			expect(t, fmt.Sprint("byte ", i), x.Index(0, i), []byte{byte(10*round + k + 1)})
		}
	}
}
