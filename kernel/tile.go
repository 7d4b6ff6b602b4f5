package kernel

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/intrinsic"
	"github.com/gander-gpu/gander/num"
)

// TileSize is the number of rows, and of columns, in a tile.
const TileSize = 16

// Half holds the types whose tiles can be multiplied.
type Half interface{ num.Float16 | num.BFloat16 }

// A LeftTile is a lane's share of a matrix that its subgroup holds as the left factor of a product.
type LeftTile[T Half] struct{ words [4]uint32 }

// A RightTile is a lane's share of a matrix that its subgroup holds as the right factor of a product.
type RightTile[T Half] struct{ words [4]uint32 }

// A SumTile is a lane's share of a matrix of sums that its subgroup holds. Its zero value is all zeros.
type SumTile struct{ sums [8]float32 }

// LoadLeft reads the tile whose element in row i and column j is data[i*rowStride+j*columnStride].
// All 32 lanes of a subgroup must call it, with the same arguments; it panics if one is not live.
//
// It is one instruction of an NVIDIA GPU if data is in [Shared] memory, one stride is the constant 1, and
// the other and the start of data are multiples of 8 elements. Where the other is an odd multiple of 8,
// the lanes do not compete for memory banks.
func LoadLeft[T Half](t Thread, data []T, rowStride, columnStride int) (a LeftTile[T]) {
	a.words[0], a.words[1], a.words[2], a.words[3] = intrinsic.LoadTile(t.item, tileStart(data, rowStride, columnStride),
		rowStride, columnStride, TileSize/2*rowStride, TileSize/2*columnStride)
	return a
}

// LoadRight is [LoadLeft] for a right factor.
func LoadRight[T Half](t Thread, data []T, rowStride, columnStride int) (b RightTile[T]) {
	b.words[0], b.words[1], b.words[2], b.words[3] = intrinsic.LoadTile(t.item, tileStart(data, rowStride, columnStride),
		columnStride, rowStride, TileSize/2*rowStride, TileSize/2*columnStride)
	return b
}

// tileStart gives the address of a tile that lies within data.
func tileStart[T Half](data []T, rowStride, columnStride int) *uint16 {
	if uint(rowStride) > uint(len(data)) || uint(columnStride) > uint(len(data)) {
		panic("a tile's stride is negative, or greater than the length of its data")
	}
	_ = data[(TileSize-1)*(rowStride+columnStride)]
	return (*uint16)(unsafe.Pointer(unsafe.SliceData(data)))
}

// MultiplyAdd returns a·b + c. All 32 lanes of a subgroup must call it; it panics if one is not live.
//
// It runs on tensor cores where the device has them, and then its last bits may differ from device to
// device: an element is off by at most 2⁻¹⁸ of the sum of its terms' magnitudes, that of c among them.
// Elsewhere it adds the 16 terms in order, by fused multiply-adds.
func MultiplyAdd[T Half](t Thread, a LeftTile[T], b RightTile[T], c SumTile) SumTile {
	x, y, z := a.words, b.words, &c.sums
	for half := range 2 {
		i, j := 4*half, 2*half
		if _, ieee := any(a).(LeftTile[num.Float16]); ieee {
			z[i], z[i+1], z[i+2], z[i+3] = intrinsic.MultiplyF16(t.item, x[0], x[1], x[2], x[3], y[j], y[j+1], z[i], z[i+1], z[i+2], z[i+3])
		} else {
			z[i], z[i+1], z[i+2], z[i+3] = intrinsic.MultiplyBF16(t.item, x[0], x[1], x[2], x[3], y[j], y[j+1], z[i], z[i+1], z[i+2], z[i+3])
		}
	}
	return c
}

// Each calls visit for each of the eight elements that the lane holds, which it may change.
func (c *SumTile) Each(t Thread, visit func(row, column int, sum *float32)) {
	for i := range c.sums {
		visit(t.Lane()>>2+i>>1&1*TileSize/2, t.Lane()&3*2+i&1+i>>2*TileSize/2, &c.sums[i])
	}
}

// Runs hands the elements out among the lanes, each of which visits two runs of four in a row, from a column
// that is a multiple of 4. Storing those is quicker than storing in [SumTile.Each]. All 32 lanes must call it.
func (c *SumTile) Runs(t Thread, visit func(row, column int, run [4]float32)) {
	odd := t.Lane() & 1
	for half := range 2 {
		// An even lane gives up its pair of the right half, and the next its pair of the left.
		left, right := [2]float32{c.sums[2*half], c.sums[2*half+1]}, [2]float32{c.sums[2*half+4], c.sums[2*half+5]}
		given := right
		if odd != 0 {
			given = left
		}
		if taken := ShuffleXor(t, given, 1); odd != 0 {
			left = taken
		} else {
			right = taken
		}
		visit(t.Lane()>>2+half*TileSize/2, t.Lane()&2*2+odd*TileSize/2, [4]float32{left[0], left[1], right[0], right[1]})
	}
}
