package array

import (
	"cmp"
	"fmt"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/fuse"
)

// planSet holds a plan for each operand of a kernel whose operands have shapes of their own.
type planSet [3]*fuse.Plan

// planEach gives plans on one device, which an operand made of scalars alone takes from the others.
// The caller closes them, also after an error.
func planEach(operands ...*fuse.Node) (plans planSet, err error) {
	dev, err := fuse.DeviceOf(operands...)
	if err != nil {
		return plans, err
	}
	device := fuse.NodeOf(positions(dev, nil, nil))
	for k, n := range operands {
		plans[k] = fuse.NewPlan(n.Shape, n, device)
		err = cmp.Or(err, plans[k].Err())
	}
	return plans, err
}

func (s planSet) close() {
	for _, p := range s {
		if p != nil {
			p.Close()
		}
	}
}

// stretched is x broadcast to a shape.
func stretched[T any](x Expr[T], shape []int) *fuse.Node {
	if n := fuse.NodeOf(x); n.Err == nil && !fuse.BroadcastsTo(n.Shape, shape) {
		return fuse.NodeOf(failed[T](fmt.Errorf("gander: the shape %v does not broadcast to %v", n.Shape, shape)))
	}
	return fuse.NodeOf(Map2(x, positions(nil, shape, nil), firstOf[T, int]))
}

func firstOf[A, B any](a A, _ B) A { return a }

// filledBy launches the kernel that writes a new array, unless that has failed.
func (a *Array[T]) filledBy(p *fuse.Plan, grid gander.Grid, kernel any, args ...any) *Array[T] {
	if fuse.NodeOf(a).Err != nil {
		return a
	}
	return a.failing(p.Launch(grid, kernel, args...))
}
