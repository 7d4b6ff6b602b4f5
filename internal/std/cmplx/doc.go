// Package cmplx is what math/cmplx means inside a kernel. It has the standard package's special
// cases, and is built on the functions of package num, so it gives the same bits on every device.
//
// Square roots and inverse functions follow Kahan, "Branch cuts for complex elementary functions",
// and stay accurate where the standard package's formulas cancel or overflow.
package cmplx
