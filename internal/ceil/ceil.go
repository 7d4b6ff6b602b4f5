// Package ceil rounds quotients of sizes up, on the host and in kernels.
package ceil

// Size is the types in which sizes and addresses are counted.
type Size interface {
	~int | ~int64 | ~uint | ~uint64 | ~uintptr
}

// Div gives how many parts of a positive size cover n, which is not negative. Their sum must not overflow.
func Div[T Size](n, part T) T { return (n + part - 1) / part }

// To gives the least multiple of unit that is not below n, under the conditions of [Div].
func To[T Size](n, unit T) T { return Div(n, unit) * unit }
