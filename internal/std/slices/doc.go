// Package slices is what slices means inside a kernel: the functions of the standard package that
// search, compare, order and iterate without allocating.
package slices
