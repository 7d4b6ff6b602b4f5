// Package fuse lets any kernel compute a lazy expression in place of reading an array.
//
// In comes a graph of [Node] values: arrays, scalars, positions, and calls of Go functions. A [Plan]
// turns it into functions that a kernel takes as arguments, and that are compiled into the kernel:
//
//	func firstOfRows[T any](t kernel.Thread, at func(row, column int) T, out []T) {
//		out[t.Index()] = at(t.Index(), 0)
//	}
//
//	p := fuse.NewPlan(x.Shape, x)
//	defer p.Close()
//	p.Split([]int{0}, []int{1})
//	err := p.Launch(gander.Range(p.Len(0)), firstOfRows[T], p.Reader(0), out)
//
// [Assign] and [Node.Eval] are the consumers that only store the elements.
package fuse
