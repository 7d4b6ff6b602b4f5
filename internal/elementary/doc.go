// Package elementary implements the transcendental functions behind package num,
// for float32 and float64, with the special cases of package math.
//
// The code is compiled both by Go and by Gander, and gives the same bits either
// way. It therefore uses only correctly rounded operations, and a product that
// may feed a sum is either fused or wrapped in a conversion, which stops Go from
// fusing it. Callers must likewise convert arguments and results.
//
// Work items run in lockstep, so special cases are selected after the fact rather
// than branched to, and polynomials stand in for tables. The common float32
// functions stay in float32. The others use "short" float64 kernels, good to
// about 31 bits. The float64 functions carry extra bits in pairs.
package elementary

//go:generate go run ../cmd/coefficients
