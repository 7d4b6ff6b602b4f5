// Package bits is what math/bits means inside a kernel. It has the whole of the standard package.
package bits
