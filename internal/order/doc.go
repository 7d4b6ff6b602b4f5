// Package order holds the kernels that sort, select and count. In comes a [fuse.Plan], whose operands
// they compute as they read them; out go contiguous arrays.
//
// A stable sort has only one right answer, so the choice among the algorithms here never shows in a result.
package order
