package linalg

import (
	"math"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// vectorBytes is the most that an item moves with one instruction of a GPU.
const vectorBytes = 16

// blocking is the shape of the work of a group, which computes one block of the result.
type blocking struct {
	rows, columns                 int // of the block
	subgroupRows, subgroupColumns int // of each subgroup's share
	depth                         int // the terms that one step adds to each sum
	stages                        int // the steps whose factors are in shared memory, or on their way
}

func (b blocking) items() int {
	return b.rows / b.subgroupRows * (b.columns / b.subgroupColumns) * kernel.SubgroupSize
}

// fits reports whether the device has the shared memory for a blocking, however the factors lie.
func (p product[E]) fits(b blocking) bool {
	stage := (b.rows+b.columns)*b.depth*sizeOf[E]() + vectorBytes*(max(b.rows, b.depth)+max(b.columns, b.depth))
	return int64(b.stages*stage) <= (*core.Device)(p.dev).Info().MaxShared
}

// A choice is a blocking with its speed in a large product, relative to the others of its list.
type choice struct {
	blocking
	speed float64
}

// choose gives the blocking that should end soonest, of those that fit.
func (p product[E]) choose(choices []choice) blocking {
	const processors = 132 // of a large GPU
	best, least := choices[len(choices)-1].blocking, math.Inf(1)
	for _, c := range choices {
		groups := p.planes() * ceil.Div(p.m, c.rows) * ceil.Div(p.n, c.columns)
		time := float64(ceil.Div(groups, processors)*c.rows*c.columns) / c.speed
		if time < least && p.fits(c.blocking) {
			best, least = c.blocking, time
		}
	}
	return best
}

// tiling is all that a kernel with a blocking takes as constants.
type tiling struct {
	blocking
	left, right traversal
	outRun      int  // a power of two that divides the rows of the result
	wholeBlocks bool // no block reaches past the result
	wholeSteps  bool // no step reaches past the last term
}

// traversal says how a factor lies in memory.
type traversal struct {
	alongTerms bool // neighbours are successive terms of one sum
	run        int  // a power of two that divides the size of the matrix in that direction
}

func newTiling(rows, columns, subgroupRows, subgroupColumns, depth, stages, leftAlongTerms, leftRun, rightAlongTerms, rightRun, outRun, wholeBlocks, wholeSteps int) tiling {
	return tiling{
		blocking{rows, columns, subgroupRows, subgroupColumns, depth, stages},
		traversal{leftAlongTerms != 0, leftRun}, traversal{rightAlongTerms != 0, rightRun}, outRun, wholeBlocks != 0, wholeSteps != 0,
	}
}

var newTilingFunc = core.FuncOf(newTiling)

func bit(p bool) int {
	if p {
		return 1
	}
	return 0
}

// launchTiled runs a kernel with a group for each block. Its parameters after the readers are a func() tiling and out.
func (p product[E]) launchTiled(b blocking, kernel, out any) error {
	left, right := p.a.plan(), p.b.plan()
	defer left.Close()
	defer right.Close()
	run := func(n int) int { return min(n&-n, vectorBytes/sizeOf[E]()) }
	along := func(f *fuse.Plan, terms, other int) (alongTerms, length int) {
		if fastest := f.Fastest(); fastest == other {
			return 0, run(f.Len(other))
		}
		return 1, run(f.Len(terms))
	}
	leftAlongTerms, leftRun := along(left, columnBand, rowBand)
	rightAlongTerms, rightRun := along(right, rowBand, columnBand)
	constants := left.Consts(newTilingFunc, b.rows, b.columns, b.subgroupRows, b.subgroupColumns, b.depth, b.stages,
		leftAlongTerms, leftRun, rightAlongTerms, rightRun, run(p.n), bit(p.m%b.rows == 0 && p.n%b.columns == 0), bit(p.k%b.depth == 0))
	grid := gander.Range(p.planes(), ceil.Div(p.m, b.rows)*ceil.Div(p.n, b.columns)*b.items()).Group(1, b.items())
	return p.launch(left, right, grid, kernel, constants, out)
}

// block is the part of the result that a group computes.
type block struct{ plane, row, column int }

// blockOf goes down bands of a few blocks, so that the groups that run at one time share much of both factors.
//
//gander:unchecked
func (g tiling) blockOf(t kernel.Thread, s sizes) block {
	const band = 8
	plane, i := t.Group2()
	down, across := ceil.Div(s.m, g.rows), ceil.Div(s.n, g.columns)
	top, within := i/(band*across)*band, uint32(i%(band*across))
	height := uint32(min(band, down-top))
	return block{plane, (top + int(within%height)) * g.rows, int(within/height) * g.columns}
}

// subgroupCorner gives the place of a subgroup's share in its block.
func (g tiling) subgroupCorner(t kernel.Thread) (row, column int) {
	across := g.columns / g.subgroupColumns
	return t.Subgroup() / across * g.subgroupRows, t.Subgroup() % across * g.subgroupColumns
}

// putRun stores those that exist of some sums in a row. Their number is a power of two that divides column.
//
//gander:unchecked
func putRun[F num.Float, T Element](g tiling, s sizes, out []T, plane, row, column int, sums []F) {
	together := min(g.outRun, len(sums))
	for j := 0; j < len(sums); j += together {
		if g.wholeBlocks || row < s.m && column+j < s.n {
			for e := j; e < j+together; e++ {
				put(out, (plane*s.m+row)*s.n+column+e, sums[e])
			}
		}
	}
}
