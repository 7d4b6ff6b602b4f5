// Package lib holds the named types, methods, generic functions and iterators that random kernels
// use. Only Require and the functions that call their arguments can panic.
package lib
