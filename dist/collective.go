package dist

import (
	"cmp"
	"fmt"

	"github.com/gander-gpu/gander/array"
)

// Broadcast copies the elements of the root's x to the x of every other rank, which may be any view.
func Broadcast[T any](j *Job, x *array.Array[T], root int) error {
	var o operand[T]
	if j.Rank() == root {
		o = outgoing(x)
	} else {
		o = incoming(x)
	}
	defer o.release()
	p := proposal{text: fmt.Sprintf("Broadcast from rank %d of %v", root, o.form()), err: cmp.Or(j.checkRank(root), o.err)}
	err := j.together(p, o, func(r route) error { return r.broadcast(o, root) })
	if err != nil || j.rank == root {
		return err
	}
	return o.store(x)
}

// AllGather gives every rank the x of all ranks, stacked along a new first axis.
func AllGather[T any](j *Job, x array.Expr[T]) *array.Array[T] {
	o := outgoing(x)
	defer o.release()
	return allGather(j, "AllGather", o)
}

func allGather[T any](j *Job, name string, o operand[T]) *array.Array[T] {
	all := fresh[T](o.Device(), append([]int{j.Size()}, o.shape...)...)
	p := proposal{text: fmt.Sprintf("%s of %v", name, o.form()), err: cmp.Or(o.err, all.err)}
	return all.result(j.together(p, o, func(r route) error { return r.allGather(all, o) }))
}

// result gives the array of a fresh operand, or one that carries err.
func (o operand[T]) result(err error) *array.Array[T] {
	if err != nil {
		o.release()
		return failed[T](err)
	}
	return o.scratch
}

func (j *Job) checkRank(rank int) error {
	if rank < 0 || rank >= j.Size() {
		return fmt.Errorf("gander: there is no rank %d in a job of %d", rank, j.Size())
	}
	return nil
}
