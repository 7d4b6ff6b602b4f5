package dist

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/nccl"
	"github.com/gander-gpu/gander/num"
)

// AllReduce gives every rank the result of combining, element by element, the x of all ranks.
// It pairs neighbours, as in op(op(x0, x1), op(x2, x3)), so op need only be associative, and the bits of the
// result depend on nothing but the operands. Like a function for [array.Map2], op runs on the device.
func AllReduce[T any](j *Job, x array.Expr[T], op func(a, b T) T) *array.Array[T] {
	return reduce(j, "AllReduce", x, pairwise(func(a, b array.Expr[T]) array.Expr[T] { return array.Map2(a, b, op) }))
}

// Sum is [AllReduce] by addition. Small floats accumulate in float32, as in [array.Sum].
func Sum[T num.Number](j *Job, x array.Expr[T]) *array.Array[T] {
	return reduce(j, "Sum", x, addRows[T])
}

// Min is [AllReduce] by Go's min: a NaN wins, and -0 is below +0.
func Min[T num.Real](j *Job, x array.Expr[T]) *array.Array[T] {
	return reduce(j, "Min", x, pairwise(array.Minimum[T]))
}

// Max is [AllReduce] by Go's max.
func Max[T num.Real](j *Job, x array.Expr[T]) *array.Array[T] {
	return reduce(j, "Max", x, pairwise(array.Maximum[T]))
}

// UnorderedSum is [Sum], except that NCCL may add in the order and the precision that suit it. That
// saves a pass over the data, and the bits then depend on the cards and how they are connected.
func UnorderedSum[T float32 | float64 | num.Float16 | num.BFloat16](j *Job, x array.Expr[T]) *array.Array[T] {
	o := outgoing(x)
	defer o.release()
	total, added := fresh[T](o.Device(), o.shape...), false
	p := proposal{text: fmt.Sprint("UnorderedSum of ", o.form()), err: cmp.Or(o.err, total.err)}
	err := j.together(p, o, func(r route) error {
		cards, ok := r.(cardRoute)
		if added = ok; !added {
			return nil
		}
		return cards.sum(total, o, ncclTypes[reflect.TypeFor[T]()])
	})
	if err != nil || added {
		return total.result(err)
	}
	total.release()
	return Sum(j, o.Reshape(o.shape...))
}

var ncclTypes = map[reflect.Type]nccl.Type{
	reflect.TypeFor[float32](): nccl.Float32, reflect.TypeFor[num.Float16](): nccl.Float16,
	reflect.TypeFor[float64](): nccl.Float64, reflect.TypeFor[num.BFloat16](): nccl.BFloat16,
}

// combiner reduces the first axis of rows, which it may overwrite, into a new array.
type combiner[T any] func(rows *array.Array[T]) *array.Array[T]

func addRows[T num.Number](rows *array.Array[T]) *array.Array[T] {
	if small := reflect.TypeFor[T]().Kind() == reflect.Struct; small {
		return array.Sum(rows, 0)
	}
	return pairwise(array.Add[T])(rows)
}

// pairwise halves the rows in each launch, so one kernel serves any number of ranks.
func pairwise[T any](op func(a, b array.Expr[T]) array.Expr[T]) combiner[T] {
	return func(rows *array.Array[T]) *array.Array[T] {
		n := rows.Shape()[0]
		for ; n > 2; n = (n + 1) / 2 {
			even := rows.Slice(0, 0, n-1, 2)
			if err := array.Assign(even, op(even, rows.Slice(0, 1, n, 2))); err != nil {
				return failed[T](err)
			}
			rows = rows.Slice(0, 0, n, 2)
		}
		if n == 1 {
			// Even one rank compiles op, so that what is refused does not depend on the size of the job.
			none := rows.Slice(0, 0, 0, 1)
			if err := array.Assign(none, op(none, none)); err != nil {
				return failed[T](err)
			}
			return rows.Index(0, 0).Eval()
		}
		return op(rows.Index(0, 0), rows.Index(0, 1)).Eval()
	}
}

// maxGathered is the number of bytes, of all ranks together, up to which each rank combines them all.
var maxGathered = 256 << 10

// reduce has each rank combine one block of a large array, and gathers the results. A rank then sends
// twice the array's size, as in a ring, and yet each element is combined in one place and one order.
func reduce[T any](j *Job, name string, x array.Expr[T], combine combiner[T]) *array.Array[T] {
	o := outgoing(x)
	defer o.release()
	n, ranks := o.Len(), j.Size()
	if ranks == 1 || byteSize(o) <= maxGathered/ranks {
		rows := allGather(j, name, o)
		if err := rows.Err(); err != nil {
			return failed[T](err)
		}
		defer rows.Free()
		return combine(rows)
	}
	each := ceil.Div(n, ranks)
	rows, block := fresh[T](o.Device(), ranks, each), fresh[T](o.Device(), each)
	defer rows.release()
	defer block.release()
	p := proposal{text: fmt.Sprintf("%s of %v", name, o.form()), err: cmp.Or(o.err, rows.err, block.err)}
	agreed := false
	err := j.together(p, o, func(r route) error {
		agreed = true
		return r.allToAll(rows, o)
	})
	if !agreed {
		return failed[T](err)
	}
	if own := min(each, max(0, n-j.rank*each)); err == nil { // op never sees the padding
		combined := combine(rows.scratch.Slice(1, 0, own, 1))
		defer combined.Free()
		err = array.Assign(block.Slice(0, 0, own, 1), combined)
	}
	block.err = cmp.Or(err, block.Err())
	all := allGather(j, name+"'s results", block)
	return all.Reshape(ranks*each).Slice(0, 0, n, 1).Reshape(o.shape...)
}
