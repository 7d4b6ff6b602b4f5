// Package limittest holds the tests of the compiler's limits, on generated kernels that grow in one way each.
package limittest
