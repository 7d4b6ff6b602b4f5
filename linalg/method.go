package linalg

import "fmt"

// A Method says how a product may be computed.
//
// With none, floats of 32 and 64 bits and complex numbers are multiplied as by [Exact], and 16- and 8-bit
// floats as by [Builtin], except that 16-bit products of 2³¹ multiplications or more are [Fast].
//
// Whatever the method, an element of a real product with k terms differs from the true value by at most
// (k+2)·ε·Σ|a·b| before it is rounded to its type, unless something overflows or underflows. ε is 2⁻⁵³ for
// float64, 2⁻²⁴ for float32 and for small floats with Exact, and otherwise 2⁻²². Each part of a complex
// product is a real product with 2k terms.
type Method int

const (
	// Exact adds the terms in an order that only shapes and strides decide, so that the result has the
	// same bits on every device and in every run.
	Exact Method = iota + 1
	// Fast may use a vendor's library, if it is installed, and for small floats tensor cores. The
	// result may differ in its last bits among devices. No input is rounded to a narrower type.
	Fast
	// Builtin uses tensor cores for small floats, and is otherwise Exact. It never loads a vendor's library,
	// which takes time and memory.
	Builtin
)

func oneMethod(methods []Method) (Method, error) {
	switch {
	case len(methods) == 0:
		return 0, nil
	case len(methods) > 1 || methods[0] < Exact || methods[0] > Builtin:
		return 0, fmt.Errorf("gander: a product takes at most one of the methods Exact, Fast and Builtin, and %v is given", methods)
	}
	return methods[0], nil
}
