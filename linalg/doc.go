// Package linalg multiplies matrices and solves tridiagonal systems, on any device.
//
// Each function takes views and expressions, works on a batch of problems that the other axes span, and
// gives a new contiguous array, which carries any error. Like a launch, it may return before the work is done.
//
// Results have the same bits on every device, except for products of 16- and 8-bit floats: see [Method].
package linalg
