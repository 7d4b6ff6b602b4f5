package fold

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/kernel"
)

// fanIn is the number of tiles whose totals one group combines.
func (s tile) fanIn() int { return s.lanes * maxSteps }

// reduceTiles has a group for each tile. Where a column has several, they are the leaves of a tree, and
// the last child of a node to finish goes on as that node. So no group waits for another.
//
// The zeros hold, for each bundle, a counter for each of its nodes, and from partialsAt on the totals of its tiles and nodes.
// If echoes is set there is one result, which goes to echo too.
//
//gander:unchecked
func reduceTiles[T, A, R any](t kernel.Thread, shape func() tile, of extent, steps int, rule Rule[T, A, R],
	read func(plane, row, column int) T, write func(plane, row, column int, v R),
	zeros []uint64, nodes, partialsAt int, echo []uint64, echoes bool,
) {
	own := registers[A](shape().span)
	r := reducer[A]{item: shape().place(t, of, t.Group()), t: t, op: rule.Op, totals: own}
	if r.stretches() > 1 {
		r.shared = kernel.Shared[A](t, r.stretches()*r.cells())
	}
	r.reduceRows(steps, func(plane, row, column int) A { return rule.Lift(read(plane, row, column)) })
	if r.has(chained) {
		each := (of.down + nodes) * r.cells()
		partials := unsafe.Slice((*A)(unsafe.Pointer(&zeros[partialsAt])), (r.bundle+1)*each)
		if !r.climb(zeros[r.bundle*nodes:], partials[r.bundle*each:]) {
			return
		}
	}
	if !r.leads() {
		return
	}
	results := registers[R](r.span)
	finish := func(first, n, back int) {
		for v := first; v < first+n; v++ {
			if rule.Seeded {
				own[v] = rule.Op(rule.Init, own[v])
			}
			results[v] = rule.Finish(own[v], of.rows)
		}
		for v := first; v < first+n; v++ {
			plane, column := r.at(v)
			write(plane, 0, column-back, results[v])
		}
	}
	if overlap := r.column + r.span - of.columns; r.has(looseSets) && overlap > 0 {
		for v := range r.span {
			if v >= overlap && r.exists(0) {
				finish(v, 1, overlap)
			}
		}
	} else {
		r.eachSet(func(first, n int) { finish(first, n, 0) })
	}
	if echoes && r.exists(0) {
		*(*R)(unsafe.Pointer(&echo[0])) = results[0]
	}
}

// reducer is an item with its totals. No operation needs an identity: the lanes that have operands come
// first, and the totals of the others are never used.
type reducer[A any] struct {
	item
	t      kernel.Thread
	op     func(a, b A) A
	totals []A // one for each of its columns
	shared []A
}

// leads reports whether the item is the one that ends up with its columns' totals.
func (it *item) leads() bool { return it.peer == 0 && it.stretch == 0 }

// reduceRows combines the rows of a tile.
//
//gander:unchecked
func (r *reducer[A]) reduceRows(steps int, read func(plane, row, column int) A) {
	stepRows := r.peers() * r.each()
	start := (r.number*r.stretches() + r.stretch) * steps * stepRows
	peerPitch, runPitch := r.run, r.peers()*r.run
	if r.has(inOrder) {
		peerPitch, runPitch = r.each(), r.run
	}
	for step := range steps {
		sums := registers[A](r.span)
		first := start + step*stepRows + r.peer*peerPitch
		reading(&r.item, start+(step+1)*stepRows, read, func(get reader[A], whole bool) {
			for v := range r.span {
				sums[v] = pairwise(r.rounds, r.op, func(k int) (A, bool) {
					row := first + k*runPitch
					return pairwise(r.run, r.op, func(j int) (A, bool) { return get(v, row, j), whole || r.hasRow(row, j) }), whole || r.hasRow(row, 0)
				})
			}
		})
		if r.has(inOrder) {
			r.joinPeers(sums, peerPitch, r.of.rows-first)
		}
		for v := range r.span {
			if step == 0 {
				r.totals[v] = sums[v]
			} else if first < r.of.rows {
				r.totals[v] = r.op(r.totals[v], sums[v])
			}
		}
	}
	if !r.has(inOrder) {
		r.joinPeers(r.totals, peerPitch, r.of.rows-start-r.peer*peerPitch)
	}
	r.joinStretches(steps*stepRows, r.of.rows-start)
}

// pairwise combines those of n operands that exist, which come first.
//
//gander:unchecked
func pairwise[A any](n int, op func(a, b A) A, operand func(i int) (v A, exists bool)) (total A) {
	values, exist := registers[A](n), registers[bool](n)
	for i := range n {
		values[i], exist[i] = operand(i)
	}
	for gap := 1; gap < n; gap *= 2 {
		for i := 0; i+gap < n; i += 2 * gap {
			if exist[i+gap] {
				values[i] = op(values[i], values[i+gap])
			}
		}
	}
	return values[0]
}

// joinPeers gathers the totals of a stretch in its first lane. Its lanes begin pitch operands apart, and
// the column has rest operands from the item's first on.
//
//gander:unchecked
func (r *reducer[A]) joinPeers(totals []A, pitch, rest int) {
	for gap := 1; gap < r.peers(); gap *= 2 {
		for v := range r.span {
			next := kernel.ShuffleXor(r.t, totals[v], gap*r.width)
			if r.peer&(2*gap-1) == 0 && gap*pitch < rest {
				totals[v] = r.op(totals[v], next)
			}
		}
	}
}

// joinStretches is joinPeers for the stretches of a tile.
//
//gander:unchecked
func (r *reducer[A]) joinStretches(pitch, rest int) {
	if r.stretches() == 1 {
		return
	}
	if r.peer == 0 {
		for v := range r.span {
			r.shared[r.stretch*r.cells()+r.cell(v)] = r.totals[v]
		}
	}
	r.t.Barrier()
	r.t.QuitIfPanicked()
	if r.leads() {
		for k := 1; k < r.stretches(); k++ {
			for v := range r.span {
				if next := r.shared[k*r.cells()+r.cell(v)]; k*pitch < rest {
					r.totals[v] = r.op(r.totals[v], next)
				}
			}
		}
	}
}

// climb goes up the tree while the group is the last of its siblings, and reports whether it reached the
// root. The counters and the totals lie level after level.
//
//gander:unchecked
func (r *reducer[A]) climb(counters []uint64, partials []A) bool {
	last := &kernel.Shared[bool](r.t, 1)[0]
	for node, nodes, level := r.number, r.of.down, 0; nodes > 1; { // level is where these nodes begin
		if r.leads() {
			for v := range r.span {
				partials[(level+node)*r.cells()+r.cell(v)] = r.totals[v]
			}
		}
		r.t.Barrier()
		parent := node / r.fanIn()
		children := min(nodes-parent*r.fanIn(), r.fanIn())
		if r.t.Local() == 0 {
			kernel.Fence()
			if *last = kernel.AtomicAdd(&counters[level+nodes-r.of.down+parent], 1) == uint64(children-1); *last {
				kernel.Fence()
			}
		}
		r.t.Barrier()
		r.t.QuitIfPanicked()
		if !*last {
			return false
		}
		r.reduceChildren(partials[(level+parent*r.fanIn())*r.cells():], children)
		node, nodes, level = parent, ceil.Div(nodes, r.fanIn()), level+nodes
	}
	return true
}

//gander:unchecked
func (r *reducer[A]) reduceChildren(partials []A, children int) {
	each := ceil.Div(children, r.lanes)
	first := (r.stretch*r.peers() + r.peer) * each
	for v := range r.span {
		r.totals[v] = partials[min(first, children-1)*r.cells()+r.cell(v)]
	}
	for child := first + 1; child < min(first+each, children); child++ {
		for v := range r.span {
			r.totals[v] = r.op(r.totals[v], partials[child*r.cells()+r.cell(v)])
		}
	}
	r.joinPeers(r.totals, each, children-first)
	r.joinStretches(each*r.peers(), children)
}
