package kernel_test

import (
	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// One subgroup multiplies a matrix, whose first three rows are given, by its transpose.
func ExampleMultiplyAdd() {
	gram := func(t kernel.Thread, in, out []int32) {
		const n = kernel.TileSize
		matrix := kernel.Shared[num.Float16](t, n*n)
		if t.Local() < len(in) {
			matrix[t.Local()/2*n+t.Local()%2] = num.Convert[num.Float16](in[t.Local()])
		}
		t.Barrier()
		sums := kernel.MultiplyAdd(t, kernel.LoadLeft(t, matrix, n, 1), kernel.LoadRight(t, matrix, 1, n), kernel.SumTile{})
		sums.Each(t, func(row, column int, sum *float32) {
			if row < 3 && column < 3 {
				out[3*row+column] = int32(*sum)
			}
		})
	}
	show(gander.Range(32).Group(32), gram, []int32{1, 2, 3, 4, 5, 6}, 9)
	// Output: [5 11 17 11 25 39 17 39 61]
}

func ExampleStoreAsync() {
	reverse := func(t kernel.Thread, in, out []int32) {
		staged := kernel.Shared[int32](t, 4)
		kernel.StoreAsync(&staged[t.Local()], in[t.Index()])
		// Work that does not need staged goes here.
		t.AwaitStores(0)
		t.Barrier()
		out[t.Index()] = staged[3-t.Local()]
	}
	show(gander.Range(4).Group(4), reverse, []int32{1, 2, 3, 4}, 4)
	// Output: [4 3 2 1]
}

// One subgroup multiplies a 16×32 matrix by a 32×16 one, a tile at a time.
func ExampleSumTile() {
	const n, depth = kernel.TileSize, 2 * kernel.TileSize
	product := func(t kernel.Thread, in, out []int32) {
		a, b := kernel.Shared[num.Float16](t, n*depth), kernel.Shared[num.Float16](t, depth*n)
		a[t.Local()], b[t.Local()*n] = num.Convert[num.Float16](in[0]), num.Convert[num.Float16](in[1])
		t.Barrier()

		var sums kernel.SumTile
		for k := 0; k < depth; k += kernel.TileSize {
			left := kernel.LoadLeft(t, a[k:], depth, 1) // element (i, j) is at i*depth + j*1
			right := kernel.LoadRight(t, b[k*n:], n, 1)
			sums = kernel.MultiplyAdd(t, left, right, sums)
		}
		sums.Each(t, func(row, column int, sum *float32) {
			if row == 0 && column < len(out) {
				out[column] = int32(*sum)
			}
		})
	}
	show(gander.Range(32).Group(32), product, []int32{2, 3}, 2)
	// Output: [192 0]
}
