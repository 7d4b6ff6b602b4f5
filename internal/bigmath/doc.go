// Package bigmath evaluates the elementary functions to about 190 bits, by
// textbook series that share nothing with package elementary.
//
// It is the truth that polynomials are fitted to and that results are measured
// against. Arguments must be finite and inside the function's domain.
package bigmath
