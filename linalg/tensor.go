package linalg

import (
	"math"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// tensorBlockings have their speeds on an H100.
var tensorBlockings = []choice{
	{blocking{128, 256, 64, 64, 64, 3}, 1},
	{blocking{128, 128, 64, 64, 32, 3}, 0.78},
	{blocking{128, 64, 64, 32, 64, 3}, 0.56},
	{blocking{64, 64, 32, 32, 64, 3}, 0.43},
	{blocking{16, 128, 16, 32, 64, 3}, 0.19},
	{blocking{128, 16, 32, 16, 64, 3}, 0.19},
	{blocking{32, 32, 16, 16, 64, 3}, 0.21},
	{blocking{16, 16, 16, 16, 32, 4}, 0.1},
}

// multiplyOnTensorCores multiplies small floats as Hs, which hold each of them exactly.
func multiplyOnTensorCores[H kernel.Half, T Element](p product[T], out *array.Array[T]) error {
	// Tensor cores use up factors far sooner than any expression gives them.
	halves := product[H]{
		p.sizes, converted(p.a, asHalf[H, T]).settled(p.ts, math.MaxInt), converted(p.b, asHalf[H, T]).settled(p.ts, math.MaxInt), p.dev, p.ts,
	}
	halves.split(1024)
	return inParts(halves, out, launchTensors[H, T], launchTensors[H, float32])
}

func asHalf[H kernel.Half, T Element](x T) H { return num.Convert[H](widen[float32](x)) }

func launchTensors[H kernel.Half, T Element](p product[H], out *array.Array[T]) error {
	return p.launchTiled(p.choose(tensorBlockings), multiplyTensors[H, T], out)
}

// mostTiles is the most tiles in each direction of a subgroup's share.
const mostTiles = 4

// tiles holds a subgroup's factors for as many terms as a tile has.
type tiles[H kernel.Half] struct {
	left  [mostTiles]kernel.LeftTile[H]
	right [mostTiles]kernel.RightTile[H]
}

//gander:unchecked
func multiplyTensors[H kernel.Half, T Element](t kernel.Thread, s sizes, a, b reader[H], constants func() tiling, out []T) {
	const size = kernel.TileSize
	g := constants()
	top, side := g.subgroupCorner(t)
	down, across := g.subgroupRows/size, g.subgroupColumns/size
	left, right := newStrip[H](g, g.left, g.rows, false), newStrip[H](g, g.right, g.columns, false)

	var sums [mostTiles][mostTiles]kernel.SumTile
	at := g.blockOf(t, s)
	pipeline[H, tiles[H]]{
		tiling: g, left: left, right: right, slice: size,
		load: func(a, b []H, k int) (x tiles[H]) {
			for i := range down {
				x.left[i] = kernel.LoadLeft(t, a[(top+i*size)*left.outerStride+k*left.termStride:], left.outerStride, left.termStride)
			}
			for j := range across {
				x.right[j] = kernel.LoadRight(t, b[(side+j*size)*right.outerStride+k*right.termStride:], right.termStride, right.outerStride)
			}
			return x
		},
		multiply: func(x tiles[H]) {
			for i := range down {
				for j := range across {
					sums[i][j] = kernel.MultiplyAdd(t, x.left[i], x.right[j], sums[i][j])
				}
			}
		},
	}.run(t, s, at, a, b)

	for i := range down {
		for j := range across {
			sums[i][j].Runs(t, func(row, column int, run [4]float32) {
				putRun(g, s, out, at.plane, at.row+top+i*size+row, at.column+side+j*size+column, run[:])
			})
		}
	}
}
