package linalg

import (
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// The blockings of exact products, with their speeds on an H100.
var (
	float32Blockings = []choice{
		{blocking{128, 256, 32, 128, 8, 4}, 1},
		{blocking{128, 128, 32, 64, 8, 4}, 0.94},
		{blocking{128, 64, 32, 64, 8, 4}, 0.88},
		{blocking{64, 64, 32, 32, 16, 3}, 0.81},
		{blocking{16, 128, 16, 32, 16, 3}, 0.76},
		{blocking{128, 16, 32, 16, 16, 3}, 0.43},
		{blocking{32, 32, 16, 16, 16, 3}, 0.5},
	}
	float64Blockings = []choice{
		{blocking{128, 64, 32, 64, 8, 3}, 1},
		{blocking{64, 64, 32, 32, 8, 3}, 0.92},
		{blocking{32, 32, 16, 16, 16, 3}, 0.56},
	}
)

// launchBlocks is the exact product for a GPU.
func launchBlocks[F num.Float, T Element](p product[F], out *array.Array[T]) error {
	choices := float32Blockings
	if sizeOf[F]() == sizeOf[float64]() {
		choices = float64Blockings
	}
	b := p.choose(choices)
	p.a, p.b = p.a.settled(p.ts, ceil.Div(p.n, b.columns)), p.b.settled(p.ts, ceil.Div(p.m, b.rows))
	return p.launchTiled(b, multiplyBlocks[F, T], out)
}

// A subgroup's lanes form a rectangle. An item has at most mostInLine rows and columns, and mostSums in all.
const (
	lanesDown, lanesAcross = 4, 8
	mostInLine, mostSums   = 16, 128
)

// spread is an item's rows, or columns, in its block. They come in runs, which its neighbours' runs separate.
type spread struct{ first, count, run, gap int }

func newSpread[F any](corner, size, lane, lanes int) spread {
	run := min(size/lanes, vectorBytes/sizeOf[F]())
	return spread{corner + lane*run, size / lanes, run, lanes * run}
}

func (s spread) at(i int) int { return s.first + i/s.run*s.gap + i%s.run }

// term holds an item's factors for one term of each of its sums.
type term[F any] struct{ left, right [mostInLine]F }

//gander:unchecked
func multiplyBlocks[F num.Float, T Element](t kernel.Thread, s sizes, a, b reader[F], constants func() tiling, out []T) {
	g := constants()
	top, side := g.subgroupCorner(t)
	// Shared memory serves two vectors at once to each four lanes, so these form a square.
	rows := newSpread[F](top, g.subgroupRows, t.Lane()&1|t.Lane()>>4<<1, lanesDown)
	columns := newSpread[F](side, g.subgroupColumns, t.Lane()>>1&7, lanesAcross)
	left, right := newStrip[F](g, g.left, g.rows, true), newStrip[F](g, g.right, g.columns, true)

	var sums [mostSums]F
	at := g.blockOf(t, s)
	pipeline[F, term[F]]{
		tiling: g, left: left, right: right, slice: 1,
		load: func(a, b []F, k int) (x term[F]) {
			for i := range rows.count {
				x.left[i] = a[k*left.termStride+rows.at(i)]
			}
			for j := range columns.count {
				x.right[j] = b[k*right.termStride+columns.at(j)]
			}
			return x
		},
		multiply: func(x term[F]) {
			for i := range rows.count {
				for j := range columns.count {
					sums[i*columns.count+j] = num.FMA(x.left[i], x.right[j], sums[i*columns.count+j])
				}
			}
		},
	}.run(t, s, at, a, b)

	for i := range rows.count {
		for j := 0; j < columns.count; j += columns.run {
			putRun(g, s, out, at.plane, at.row+rows.at(i), at.column+columns.at(j), sums[i*columns.count+j:][:columns.run])
		}
	}
}
