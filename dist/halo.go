package dist

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/fuse"
)

// None stands for the neighbour that a rank at the edge of a domain lacks.
const None = -1

// Neighbours gives the ranks before and after this one, for a domain that is divided along one axis.
// If it is periodic, the first and the last rank are neighbours; otherwise they have [None].
func (j *Job) Neighbours(periodic bool) (before, after int) {
	before, after = j.Rank()-1, j.Rank()+1
	switch {
	case periodic:
		return (before + j.Size()) % j.Size(), after % j.Size()
	case after == j.Size():
		return before, None
	}
	return before, after
}

// Halo refreshes the ghost cells of x, which may be any view. They are its first and last width coordinates on
// an axis, and get the nearest cells that are not ghosts from the ranks before and after. On a side with
// [None] they keep their values.
//
// Neighbours must name each other, and have the same sizes on the other axes. A domain that is divided along
// several axes takes a call for each, which fills the corners too.
func Halo[T any](j *Job, x *array.Array[T], axis, width, before, after int) error {
	size, err := haloSize(j, x, axis, width, before, after)
	strip := func(start int) *array.Array[T] { return x.Slice(axis, start, start+width, 1) }
	// Each flow goes one way along the axis. Two ranks may be each other's neighbour on both sides, and NCCL
	// then matches their messages by order, so the flows have the same order on all ranks.
	flows := [...]struct {
		to, from     int
		edge, ghosts *array.Array[T]
	}{{after, before, strip(size - 2*width), strip(0)}, {before, after, strip(width), strip(size - width)}}
	var legs []leg
	var rooms [len(flows)]operand[T]
	for k, f := range flows {
		if err == nil && f.to != None && f.to != j.Rank() {
			edge := outgoing(f.edge)
			defer edge.release()
			legs, err = append(legs, leg{edge, f.to, haloTag + k, false}), edge.err
		}
		if err == nil && f.from != None && f.from != j.Rank() {
			rooms[k] = incoming(f.ghosts)
			defer rooms[k].release()
			legs, err = append(legs, leg{rooms[k], f.from, haloTag + k, true}), rooms[k].err
		}
	}
	ghosts := operand[T]{Array: x, shape: flows[0].ghosts.Shape()}
	p := proposal{text: "Halo", aside: fmt.Sprintf(" of strips %v between ranks %d and %d", ghosts.form(), before, after), err: err}
	b := borders{digest(ghosts.form()), int32(before), int32(after)}
	err = j.togetherAlong(p, b, ghosts, func(r route) error { return r.transfer(legs...) })
	for k, f := range flows {
		if err == nil && f.from == j.Rank() {
			err = array.Assign(f.ghosts, f.edge)
		} else if err == nil {
			err = rooms[k].store(f.ghosts)
		}
	}
	return err
}

// haloSize checks the arguments of Halo, and gives the size of the axis.
func haloSize[T any](j *Job, x *array.Array[T], axis, width, before, after int) (int, error) {
	if err := cmp.Or(fuse.NodeOf(x).Writable(), usable(x)); err != nil {
		return 0, err
	}
	shape := x.Shape()
	axis, err := fuse.Axis(axis, len(shape))
	if err != nil {
		return 0, err
	}
	if width < 0 || width > shape[axis]/3 {
		return 0, fmt.Errorf("gander: a halo of width %d does not fit axis %d of the shape %v, which needs that many ghost cells at each end, and as many between", width, axis, shape)
	}
	for _, rank := range [...]int{before, after} {
		if rank != None {
			err = cmp.Or(err, j.checkRank(rank))
		}
	}
	return shape[axis], err
}

// borders is what a rank says of its neighbours in a halo exchange.
type borders struct {
	strips        uint64 // a digest of their shape and type
	before, after int32
}

var noBorders = borders{before: None, after: None}

// disputedBorder finds a rank, and a neighbour of it that sees their border otherwise. If there is none, that is -1.
func disputedBorder(ballots []ballot) (rank, neighbour int) {
	if slices.ContainsFunc(ballots, func(b ballot) bool { return b.stance != ready }) {
		return 0, -1 // its neighbours may not exist
	}
	for rank, b := range ballots {
		if n := b.before; n != None && (int(ballots[n].after) != rank || ballots[n].strips != b.strips) {
			return rank, int(n)
		}
		if n := b.after; n != None && int(ballots[n].before) != rank {
			return rank, int(n)
		}
	}
	return 0, -1
}
