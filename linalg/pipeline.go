package linalg

import (
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// strip is the part of one factor that a step needs, as it lies in shared memory. Its element for term k
// of the sums in row, or column, i of the block is at i*outerStride + k*termStride.
type strip struct {
	traversal
	outerStride, termStride int
	size                    int
	// The group copies lines that follow the factor's memory, with some items across each.
	lines, length int
	across, items int
}

// newStrip keeps the factor's own order, unless byTerms asks that each term's elements be neighbours.
// Padding by one vector sends successive lines to different banks.
func newStrip[E any](g tiling, f traversal, width int, byTerms bool) strip {
	const sectorBytes = 32
	padding := vectorBytes / sizeOf[E]()
	s := strip{traversal: f, outerStride: 1, termStride: width + padding, size: g.depth * (width + padding), lines: g.depth, length: width, items: g.items()}
	if f.alongTerms {
		s.lines, s.length = width, g.depth
	}
	switch s.across = min(s.length/s.run, s.items); {
	case f.alongTerms && byTerms:
		s.run, s.across = 1, min(g.depth, sectorBytes/sizeOf[E]())
	case f.alongTerms:
		s.outerStride, s.termStride, s.size = g.depth+padding, 1, width*(g.depth+padding)
	}
	return s
}

// runs gives the number of runs that an item copies in one line, and in all.
func (s strip) runs() (inLine, all int) {
	inLine = s.length / s.run / s.across
	return inLine, inLine * ceil.Div(s.lines*s.across, s.items)
}

// origin is the place of a strip in its factor.
type origin[E any] struct {
	at         func(i, k int) E
	i, k       int
	outer, end int // the limits of those
	padding    E   // stands for the terms from end on
}

// copyShare copies one of several equal shares of the item's runs.
//
//gander:unchecked
func copyShare[E any](t kernel.Thread, g tiling, s strip, to []E, from origin[E], share, shares int) {
	inLine, all := s.runs()
	for n := range ceil.Div(all, shares) {
		run := share*ceil.Div(all, shares) + n
		line := t.Local()/s.across + run/inLine*(s.items/s.across)
		if run >= all || line >= s.lines {
			continue
		}
		i, k, di, dk := (t.Local()%s.across+run%inLine*s.across)*s.run, line, 1, 0
		if s.alongTerms {
			i, k, di, dk = k, i, 0, 1
		}
		first := i*s.outerStride + k*s.termStride
		if i, k = from.i+i, from.k+k; !g.wholeBlocks { // the sums past the edge repeat others, and are not stored
			i = min(i, (from.outer-1)&^(di*(s.run-1)))
		}
		if g.wholeSteps || k < from.end {
			for e := range s.run {
				kernel.StoreAsync(&to[first+e], from.at(i+e*di, k+e*dk))
			}
		} else {
			for e := range s.run {
				to[first+e] = from.padding
			}
		}
	}
}

// pipeline takes a block's sums through all their terms. Each step's strips come to shared memory some
// steps ahead, and each slice of a step comes to registers, as a G, one slice ahead.
type pipeline[E num.Real, G any] struct {
	tiling
	left, right strip
	slice       int // the terms in a slice; a step has an even number of slices
	load        func(left, right []E, k int) G
	multiply    func(G)
}

//gander:unchecked
func (p pipeline[E, G]) run(t kernel.Thread, s sizes, at block, a, b reader[E]) {
	batch, first, end := s.terms(at.plane)
	steps, slices, stageSize := ceil.Div(end-first, p.depth), p.depth/p.slice, p.left.size+p.right.size
	memory := kernel.Shared[E](t, p.stages*stageSize)
	stage := func(n int32) []E {
		// The limits change nothing, but show that the tiles in a stage need no checks.
		return memory[int(max(0, min(n, int32(p.stages-1))))*stageSize:][:stageSize]
	}
	fetch := func(to []E, step, share, shares int) {
		if step >= steps {
			return
		}
		// Adding the product of -0 and +0 changes no sum, not even the sign of a zero.
		var zero E
		k0 := first + step*p.depth
		left := origin[E]{func(i, k int) E { return a(batch, i, k) }, at.row, k0, s.m, end, num.Neg(zero)}
		right := origin[E]{func(j, k int) E { return b(batch, k, j) }, at.column, k0, s.n, end, zero}
		copyShare(t, p.tiling, p.left, to, left, share, shares)
		copyShare(t, p.tiling, p.right, to[p.left.size:], right, share, shares)
	}
	load := func(from []E, slice int) G {
		if slice == 0 {
			t.AwaitStores(p.stages - 2)
			t.Barrier()
		}
		return p.load(from, from[p.left.size:], slice*p.slice)
	}

	for step := range p.stages - 1 {
		if step > 0 {
			t.AwaitStores(p.stages) // only ends the batch
		}
		fetch(stage(int32(step)), step, 0, 1)
	}
	var held [2]G
	held[0] = load(stage(0), 0)
	previous, current := int32(p.stages-1), int32(0)
	for step := range steps {
		free, full := stage(previous), stage(current)
		if previous, current = current, current+1; int(current) == p.stages {
			current = 0
		}
		for slice := range slices - 1 {
			held[(slice+1)%2] = load(full, slice+1)
			fetch(free, step+p.stages-1, slice, slices-1)
			p.multiply(held[slice%2])
		}
		held[0] = load(stage(current), 0) // in vain in the last step, which is quicker than a test
		p.multiply(held[1])
	}
}
