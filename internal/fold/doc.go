// Package fold combines the elements of an expression along its axes: [Reduce] keeps the totals, and
// [Scan] the running totals too. In come a node of package fuse and a [Rule]; out comes an array.
//
// Both see the expression as planes of columns, and combine each column. One kernel each serves all
// layouts, because the host shapes its tile, as constants, so that neighbouring items read neighbouring
// memory. The tile depends on shapes, strides and element sizes alone, and so do the brackets.
// Only scans of small planes of narrow elements have a second kernel, in which a column is one item's.
//
// [Normalize] maps each element by totals of its column, which it keeps in registers and shared memory
// meanwhile.
package fold
