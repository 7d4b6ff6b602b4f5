// Package iter is what iter means inside a kernel: the types of push iterators. Pull needs a
// second stack, which a work item does not have.
package iter
