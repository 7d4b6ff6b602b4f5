package array

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// Gather picks the parts of x whose coordinates on an axis, which may be [Flat], are given by indices, as
// NumPy's take does. In the result's shape, that of indices stands in place of the axis. Only the elements
// that are picked are computed, and it takes no scratch memory.
//
// An index that is negative or past the axis is a panic in the kernel: an error from Read and from Sync.
func Gather[T any, I num.Integer](x Expr[T], indices Expr[I], axis int) *Array[T] {
	l, picks := linesAlong(fuse.NodeOf(x), axis), fuse.NodeOf(indices)
	plans, err := planEach(l.x, picks)
	defer plans.close()
	if err = cmp.Or(err, l.err); err != nil {
		return failed[T](err)
	}
	plans[1].SplitAt(0, len(picks.Shape))
	return gather[T, I](l, plans, l.shapeWith(picks.Shape...))
}

// GatherAlong is [Gather] with indices of their own for each line along the axis, such as [ArgSort] gives,
// as NumPy's take_along_axis is. On the other axes they are broadcast to the shape of x.
func GatherAlong[T any, I num.Integer](x Expr[T], indices Expr[I], axis int) *Array[T] {
	if axis == Flat {
		return Gather(x, indices, axis)
	}
	l, picks := linesAlong(fuse.NodeOf(x), axis), fuse.NodeOf(indices)
	if err := cmp.Or(l.err, picks.Err); err != nil {
		return failed[T](err)
	}
	if len(picks.Shape) != len(l.x.Shape) {
		return failed[T](fmt.Errorf("gander: the indices have the shape %v, and need as many axes as the shape %v", picks.Shape, l.x.Shape))
	}
	shape := l.shapeWith(picks.Shape[l.axis])
	plans, err := planEach(l.x, stretched(indices, shape))
	defer plans.close()
	if err != nil {
		return failed[T](err)
	}
	plans[1].SplitAt(l.cuts())
	return gather[T, I](l, plans, shape)
}

// gather takes the plans of the lines and of the indices, which has been split.
func gather[T any, I num.Integer](l lines, plans planSet, shape []int) *Array[T] {
	from, picks := plans[0], plans[1]
	from.SplitAt(l.cuts())
	out := empty[T](from.Device(), shape)
	if out.Len() == 0 {
		return out
	}
	return out.filledBy(from, gander.Range(out.Len()), gatherKernel[T, I], from.Reader(0), picks.Reader(0), indexing{l.length, picks.Len(1), from.Len(2)}, out)
}

// Scatter is the converse of [Gather]: it stores values in the parts of dst that Gather would pick. The values
// are broadcast to the shape that Gather would give. Where an index occurs twice, its last values win.
//
// It acts as if indices and values were read first, and copies those that read the memory of dst. The other
// scratch memory is 4 bytes for each coordinate of the axis (8 with 2^32 indices). Like a launch, Scatter may
// return before the work is done; the error of a bad index then comes from reading dst, and from Sync.
func Scatter[T any, I num.Integer](dst *Array[T], indices Expr[I], values Expr[T], axis int) error {
	return scatter(dst, indices, values, axis, func(plans planSet, g indexing) error {
		if uint64(g.picks) <= math.MaxUint32 {
			return scatterLast[uint32, T, I](plans, g)
		}
		return scatterLast[uint64, T, I](plans, g)
	})
}

// ScatterAdd is a [Scatter] that adds the values to what dst holds, all of them where an index occurs twice.
// It needs no scratch memory for that. The additions are atomic and land in no fixed order, so a float that
// takes several may be rounded differently from run to run. [BinSum] adds in a fixed order.
func ScatterAdd[T kernel.Atomic, I num.Integer](dst *Array[T], indices Expr[I], values Expr[T], axis int) error {
	return scatter(dst, indices, values, axis, func(plans planSet, g indexing) error {
		to, picks, from := plans[0], plans[1], plans[2]
		return to.Launch(gander.Range(to.Len(0)*g.picks*g.inner), scatterAll[T, I], to.Updater(0, core.FuncOf(addAt[T])), picks.Reader(0), from.Reader(0), g)
	})
}

// scatter checks the operands and gives launch their plans, unless there is nothing to do.
func scatter[T any, I num.Integer](dst *Array[T], indices Expr[I], values Expr[T], axis int, launch func(planSet, indexing) error) error {
	l, picks := linesAlong(fuse.NodeOf(dst), axis), fuse.NodeOf(indices)
	if err := cmp.Or(l.err, l.x.Writable(), picks.Err); err != nil {
		return err
	}
	all := stretched(values, l.shapeWith(picks.Shape...))
	plans, err := planEach(l.x, picks, all)
	defer plans.close()
	switch {
	case err != nil || all.Len() == 0:
		return err
	case plans[1].Reads(l.x):
		copied := indices.Eval()
		defer copied.Free()
		return scatter(dst, copied, values, axis, launch)
	case plans[2].Reads(l.x):
		copied := values.Eval()
		defer copied.Free()
		return scatter(dst, indices, copied, axis, launch)
	}
	first, end := l.cuts()
	plans[0].SplitAt(first, end)
	plans[1].SplitAt()
	plans[2].SplitAt(first, first+len(picks.Shape))
	return launch(plans, indexing{l.length, picks.Len(), plans[0].Len(2)})
}

// scatterLast first finds the last pick of each coordinate. It touches only those that are picked.
func scatterLast[W uint32 | uint64, T any, I num.Integer](plans planSet, g indexing) error {
	to, picks, from := plans[0], plans[1], plans[2]
	last := empty[W](to.Device(), []int{g.length})
	defer last.Free()
	err := fuse.NodeOf(last).Err
	if err == nil {
		err = to.Launch(gander.Range(g.picks), claim[W, I], picks.Reader(0), last, kernel.AtomicStoreRelaxed[W])
	}
	if err == nil {
		err = to.Launch(gander.Range(g.picks), claim[W, I], picks.Reader(0), last, raise[W])
	}
	if err == nil {
		err = to.Launch(gander.Range(to.Len(0)*g.picks*g.inner), scatterWinners[W, T, I], to.Writer(0), picks.Reader(0), from.Reader(0), g, last)
	}
	return err
}

// shapeWith gives the shape of the lines' operand, with sizes in place of the axis.
func (l lines) shapeWith(sizes ...int) []int {
	first, end := l.cuts()
	return slices.Concat(l.x.Shape[:first], sizes, l.x.Shape[end:])
}

// indexing is the length of the axis, the number of indices for each line, and the size of the axes after it.
type indexing struct{ length, picks, inner int }

// split gives the coordinates of an element among those that are picked.
//
//gander:unchecked
func (g indexing) split(i int) (outer, pick, inner int) {
	return i / g.inner / g.picks, i / g.inner % g.picks, i % g.inner
}

func checked[I num.Integer](index I, length int) int {
	if uint64(index) >= uint64(length) {
		panic(fmt.Sprintf("array: index %d is out of range for an axis of size %d", index, length))
	}
	return int(index)
}

func gatherKernel[T any, I num.Integer](t kernel.Thread, at func(outer, i, inner int) T, index func(outer, pick, inner int) I, g indexing, out []T) {
	outer, pick, inner := g.split(t.Index())
	out[t.Index()] = at(outer, checked(index(outer, pick, inner), g.length), inner)
}

func scatterAll[T any, I num.Integer](t kernel.Thread, put func(outer, i, inner int, v T), index func(pick int) I, value func(outer, pick, inner int) T, g indexing) {
	outer, pick, inner := g.split(t.Index())
	put(outer, checked(index(pick), g.length), inner, value(outer, pick, inner))
}

func scatterWinners[W uint32 | uint64, T any, I num.Integer](t kernel.Thread, put func(outer, i, inner int, v T), index func(pick int) I, value func(outer, pick, inner int) T, g indexing, last []W) {
	outer, pick, inner := g.split(t.Index())
	if i, v := checked(index(pick), len(last)), value(outer, pick, inner); last[i] == W(pick) {
		put(outer, i, inner, v)
	}
}

func claim[W uint32 | uint64, I num.Integer](t kernel.Thread, index func(pick int) I, last []W, update func(*W, W)) {
	update(&last[checked(index(t.Index()), len(last))], W(t.Index()))
}

func raise[W uint32 | uint64](p *W, v W) { kernel.AtomicMax(p, v) }

//gander:unchecked
func addAt[T kernel.Atomic](data []T, i int, v T) { kernel.AtomicAdd(&data[i], v) }
