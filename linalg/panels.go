package linalg

import (
	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// An item of multiplyPanels has panelRows sums in each of up to mostInPanel columns.
const panelRows, mostInPanel = 6, 4

// launchPanels is the exact product for a CPU, whose caches do what a GPU's shared memory does. It copies b
// to narrow panels, each of which stays in a cache while all of a passes by. For float32 matrices of 1024×1024,
// a core with AVX-512 takes a seventh of the time that it takes for launchBlocks.
func launchPanels[F num.Float, T Element](p product[F], out *array.Array[T]) error {
	// A group is one vector of 4-byte lanes, and its sums fill three quarters of the registers.
	lanes, columns := 1, mostInPanel
	if registers, bytes := (*core.Device)(p.dev).VectorRegisters(); registers > 0 {
		lanes, columns = bytes/4, registers*3/4/panelRows/(sizeOf[F]()/4)
	}
	for columns > 1 && columns/2*lanes >= p.n {
		columns /= 2
	}
	width := lanes * columns
	count := ceil.Div(p.n, width)
	panels := temporary(p.ts, empty[F](p.dev, p.batches, count, p.k, width))
	if err := fuse.NodeOf(panels).Err; err != nil {
		return err
	}
	a, b := p.a.inRows(p.ts, count).plan(), p.b.plan()
	defer a.Close()
	defer b.Close()
	if err := b.Launch(gander.Range(p.batches*p.k, count, width), packPanels[F], p.sizes, b.Reader(0), panels); err != nil {
		return err
	}
	grid := gander.Range(p.planes()*count, ceil.Div(p.m, panelRows), lanes).Group(1, 1, lanes)
	return a.Launch(grid, multiplyPanels[F, T], p.sizes, a.Reader(0), panels, a.Const(columns), out)
}

//gander:unchecked
func packPanels[F num.Float](t kernel.Thread, s sizes, b reader[F], panels []F) {
	row, panel, j := t.Index3()
	_, count, width := t.Size3()
	batch, k := row/s.k, row%s.k
	var x F
	if column := panel*width + j; column < s.n {
		x = b(batch, k, column)
	}
	panels[((batch*count+panel)*s.k+k)*width+j] = x
}

//gander:unchecked
func multiplyPanels[F num.Float, T Element](t kernel.Thread, s sizes, a reader[F], panels []F, columns func() int, out []T) {
	lanes := t.GroupSize()
	width := lanes * columns()
	count := ceil.Div(s.n, width)
	outer, band, _ := t.Group3()
	plane, panel, top := outer/count, outer%count, band*panelRows
	batch, first, end := s.terms(plane)
	b := panels[(batch*count+panel)*s.k*width:]

	var sums [panelRows][mostInPanel]F
	for k := first; k < end; k++ {
		var right [mostInPanel]F
		for j := range columns() {
			right[j] = b[k*width+j*lanes+t.Local()]
		}
		for i := range panelRows {
			left := a(batch, min(top+i, s.m-1), k)
			for j := range columns() {
				sums[i][j] = num.FMA(left, right[j], sums[i][j])
			}
		}
	}
	for i := range panelRows {
		for j := range columns() {
			if row, column := top+i, panel*width+j*lanes+t.Local(); row < s.m && column < s.n {
				put(out, (plane*s.m+row)*s.n+column, sums[i][j])
			}
		}
	}
}
