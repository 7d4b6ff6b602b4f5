// Package gonum copies between arrays and the matrices and vectors of gonum.org/v1/gonum/mat.
// It is the only package of the library that imports gonum, so other programs do not build or link that.
//
// As with array.From, a conversion to an array does not fail on the spot: its result carries the error.
// For float32, apply array.Convert on either side.
package gonum
