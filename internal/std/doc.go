// Package std registers the stand-ins for the standard packages that kernels may import. The
// standard library's source is not in a binary, and parts of it are assembly, so each folder here
// says in plain Go what the package of the same name means inside a kernel.
package std
