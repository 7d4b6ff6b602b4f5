package kernel

import (
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/intrinsic"
)

// A Thread is one work item of a launch. Only a launch makes one.
//
// Its methods suit a range of any rank. Those without a digit count in row-major order. Those that
// end in 2 or 3 give that many coordinates, the innermost last: axes that the range lacks have size
// 1, and extra leading axes are folded into the first result in row-major order.
type Thread struct{ item *intrinsic.Item }

// Index returns the item's position in the range.
func (t Thread) Index() int {
	y, x := t.Index2()
	return y*intrinsic.Extent(t.item, 2) + x
}

// Index2 returns the item's row and column in the range.
func (t Thread) Index2() (y, x int) {
	z, y, x := t.Index3()
	return z*intrinsic.Extent(t.item, 1) + y, x
}

// Index3 returns the item's plane, row and column in the range.
func (t Thread) Index3() (z, y, x int) {
	return intrinsic.Index(t.item, 0), intrinsic.Index(t.item, 1), intrinsic.Index(t.item, 2)
}

// Size returns the number of items in the range.
func (t Thread) Size() int {
	rows, columns := t.Size2()
	return rows * columns
}

// Size2 returns the size of the range in two dimensions.
func (t Thread) Size2() (rows, columns int) {
	planes, rows, columns := t.Size3()
	return planes * rows, columns
}

// Size3 returns the size of the range in three dimensions.
func (t Thread) Size3() (planes, rows, columns int) {
	return intrinsic.Extent(t.item, 0), intrinsic.Extent(t.item, 1), intrinsic.Extent(t.item, 2)
}

// Local returns the item's position in its group, from 0 to GroupSize()-1.
func (t Thread) Local() int { return intrinsic.LocalIndex(t.item) }

// Local2 returns the item's row and column in its group.
func (t Thread) Local2() (y, x int) {
	z, y, x := t.Local3()
	return z*intrinsic.GroupExtent(t.item, 1) + y, x
}

// Local3 returns the item's plane, row and column in its group.
func (t Thread) Local3() (z, y, x int) {
	return intrinsic.Local(t.item, 0), intrinsic.Local(t.item, 1), intrinsic.Local(t.item, 2)
}

// GroupSize returns the number of items in a whole group. It is the same in a group that the end of
// the range cuts short.
func (t Thread) GroupSize() int {
	rows, columns := t.GroupSize2()
	return rows * columns
}

// GroupSize2 returns the size of a whole group in two dimensions.
func (t Thread) GroupSize2() (rows, columns int) {
	planes, rows, columns := t.GroupSize3()
	return planes * rows, columns
}

// GroupSize3 returns the size of a whole group in three dimensions.
func (t Thread) GroupSize3() (planes, rows, columns int) {
	return intrinsic.GroupExtent(t.item, 0), intrinsic.GroupExtent(t.item, 1), intrinsic.GroupExtent(t.item, 2)
}

// Group returns the position of the item's group, from 0 to Groups()-1.
func (t Thread) Group() int {
	y, x := t.Group2()
	_, _, columns := t.groups3()
	return y*columns + x
}

// Group2 returns the row and column of the item's group among the groups.
func (t Thread) Group2() (y, x int) {
	z, y, x := t.Group3()
	_, rows, _ := t.groups3()
	return z*rows + y, x
}

// Group3 returns the plane, row and column of the item's group among the groups.
func (t Thread) Group3() (z, y, x int) {
	return intrinsic.Group(t.item, 0), intrinsic.Group(t.item, 1), intrinsic.Group(t.item, 2)
}

// Groups returns the number of groups in the launch.
func (t Thread) Groups() int {
	planes, rows, columns := t.groups3()
	return planes * rows * columns
}

func (t Thread) groups3() (planes, rows, columns int) {
	nz, ny, nx := t.Size3()
	gz, gy, gx := t.GroupSize3()
	return parts(nz, gz), parts(ny, gy), parts(nx, gx)
}

// parts divides positive numbers and rounds up, unsigned because that is cheaper.
func parts(n, size int) int { return int(ceil.Div(uint(n), uint(size))) }
