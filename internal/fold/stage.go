package fold

import (
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/kernel"
)

// stage passes a tile of consecutive columns through shared memory, so that it is read and written in
// whole vectors although its columns are not made of them. Its places are row-major indices.
type stage[T any] struct {
	t             kernel.Thread
	items, sweeps int
	vector        int // elements
	rows          int
	begin, end    int // of the tile
	total         int // the end of the array, which has a vector at least
}

func newStage[T any](h *holder) stage[T] {
	covered, _ := h.covers()
	begin, total := h.index*covered*h.of.rows, h.of.planes*h.of.rows
	return stage[T]{h.t, h.items(), h.sweeps, vectorOf(sizeOf[T]()), h.of.rows, begin, min(begin+covered*h.of.rows, total), total}
}

// origin is the place of the first cell.
//
//gander:unchecked
func (s stage[T]) origin() int { return s.begin / s.vector * s.vector }

func (s stage[T]) cell(plane, row int) int { return plane*s.rows - s.origin() + row }

// own is the first cell of the item's vector in a sweep.
func (s stage[T]) own(sweep int) int { return (sweep*s.items + s.t.Local()) * s.vector }

// fill makes the cells hold the tile, once its stores have been awaited and after a barrier.
//
//gander:unchecked
func (s stage[T]) fill(cells []T, read func(plane, row, column int) T) {
	values := registers[T](s.sweeps * s.vector)
	whole := min(ceil.Div(s.end, s.vector), s.total/s.vector) // the vectors up to here can be read
	for i := range s.sweeps * s.vector {
		values[i] = read(0, min(s.begin/s.vector+i/s.vector*s.items+s.t.Local(), whole-1)*s.vector+i%s.vector, 0)
	}
	for sweep := range s.sweeps {
		if s.origin()+s.own(sweep) < whole*s.vector {
			for j := range s.vector {
				kernel.StoreAsync(&cells[s.own(sweep)+j], values[sweep*s.vector+j])
			}
		}
	}
	if rest := whole*s.vector + s.t.Local(); rest < s.end {
		cells[rest-s.origin()] = read(0, rest, 0)
	}
}

// drain stores the tile.
//
//gander:unchecked
func (s stage[T]) drain(cells []T, write func(plane, row, column int, v T)) {
	for sweep := range s.sweeps {
		values := registers[T](s.vector)
		if at := s.origin() + s.own(sweep); at >= s.begin && at+s.vector <= s.end {
			for j := range s.vector {
				values[j] = cells[s.own(sweep)+j]
			}
			for j := range s.vector {
				write(0, at+j, 0, values[j])
			}
		}
	}
	// The tile shares the vectors at its ends with its neighbours.
	head, tail := ceil.To(s.begin, s.vector), s.end/s.vector*s.vector
	if at := s.begin + s.t.Local(); at < min(head, s.end) {
		write(0, at, 0, cells[at-s.origin()])
	}
	if at := max(head, tail) + s.t.Local(); at < s.end {
		write(0, at, 0, cells[at-s.origin()])
	}
}
