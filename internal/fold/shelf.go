package fold

import "github.com/gander-gpu/gander/kernel"

// shelving says which of an item's rounds go through shared memory. It is a constant in a kernel, and has
// no bearing on results.
type shelving struct {
	// sweeps is the number of vectors that each item moves between memory and a [stage], or 0 for none.
	sweeps int
	// held is the number of rounds that are kept in registers. The others are parked: they stay in shared
	// memory, and are read from there after each barrier.
	held int
	// ahead says that a group takes several tiles, and has the next one copied while it computes.
	ahead bool
}

func newShelving(sweeps, held, ahead int) shelving { return shelving{sweeps, held, ahead != 0} }

// direct is the number of rounds that go straight to registers.
func (v shelving) direct() int {
	if v.sweeps > 0 || v.ahead {
		return 0
	}
	return v.held
}

// room is the number of elements of one input, of the given size, that a group has in shared memory.
func (v shelving) room(s tile, size int) int {
	if v.sweeps > 0 {
		return v.sweeps * vectorOf(size) * s.items()
	}
	return (s.rounds - v.direct()) * s.run * s.span * s.items()
}

// shelf is one of the large inputs, with the room for it.
type shelf[T any] struct {
	read   func(plane, row, column int) T
	cells  []T // the group's
	values []T // the item's
}

// parked reports whether element i stays in shared memory.
func (h *holder) parked(i int) bool { return i/h.run%h.rounds >= h.held }

// shelved gives the cell of element i. Without a stage, the items take turns by runs.
//
//gander:unchecked
func (s *shelf[T]) shelved(h *holder, i int) *T {
	if h.sweeps > 0 {
		plane, row, _ := h.locate(i)
		return &s.cells[newStage[T](h).cell(plane, row)]
	}
	v, k := i/h.each(), i/h.run%h.rounds-h.direct()
	return &s.cells[((k*h.span+v)*h.items()+h.t.Local())*h.run+i%h.run]
}

// request begins to copy to shared memory what goes there.
//
//gander:unchecked
func (s *shelf[T]) request(h *holder) {
	if h.sweeps > 0 {
		newStage[T](h).fill(s.cells, s.read)
		return
	}
	for k := h.direct(); k < h.rounds; k++ {
		for m := range h.span * h.run {
			i := m/h.run*h.each() + k*h.run + m%h.run
			kernel.StoreAsync(s.shelved(h, i), s.read(h.locate(i)))
		}
	}
}

// load fills the registers, from shared memory unless the rounds are direct.
//
//gander:unchecked
func (s *shelf[T]) load(h *holder) {
	for v := range h.span {
		if h.has(guarded) && !h.exists(v) {
			continue
		}
		for k := range h.held {
			if h.has(guarded) && !h.hasRound(k) {
				continue
			}
			for j := range h.run {
				if i := v*h.each() + k*h.run + j; h.direct() > 0 {
					s.values[i] = s.read(h.locate(i))
				} else {
					s.values[i] = *s.shelved(h, i)
				}
			}
		}
	}
}

// at gives element i.
//
//gander:unchecked
func (s *shelf[T]) at(h *holder, i int) T {
	if h.parked(i) {
		return *s.shelved(h, i)
	}
	return s.values[i]
}
