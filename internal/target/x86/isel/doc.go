// Package isel selects instructions. A function that package gang has scheduled comes in, and machine
// code over virtual registers goes out.
//
// The model is that of Pharr and Mark, "ispc: A SPMD Compiler for High-Performance CPU Programming"
// (2012). An integer that is the same in all lanes, or steps evenly from lane to lane, is one scalar.
// Any other value is a few vectors, its parts. Arithmetic runs in all lanes; only memory accesses and
// the results of constructs heed the mask of active lanes. That mask is a set of bits in a general
// register, and is never empty: code that no lane wants is jumped over.
package isel
