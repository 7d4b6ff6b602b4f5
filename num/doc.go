// Package num holds numbers and functions that give the same bits on the host and on every device.
//
// The small floats, [Float16], [BFloat16], [Float8E4M3], [Float8E4M3FN] and [Float8E5M2], are
// structs, so that Go's operators can never act on their raw bits. Their methods and [Convert]
// round once, to nearest even. [Add], [Less] and their kin serve generic code that is written once
// for these and for Go's floats.
//
// [Exp], [Log], [Sin] and the other elementary functions take float32 and float64. In a kernel,
// the functions of package math with the same names mean these.
package num
