// Package kernelgen makes random kernels for testing the compiler against Go's own. A seed comes in;
// the source of a kernel and the arguments of a few launches go out.
//
// A kernel is well typed, ends, has no data race, and depends on nothing that Go leaves open:
// expressions have no side effects, a statement holds at most one operation that can panic, and no
// NaN's sign or payload is looked at. Package batch builds kernels, and package compare runs them.
package kernelgen
