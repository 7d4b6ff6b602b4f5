package cmp

// Ordered holds the types that have the < operator.
type Ordered interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr |
		~float32 | ~float64 | ~string
}

// Less reports whether x sorts before y. NaNs come first, and -0 equals +0.
func Less[T Ordered](x, y T) bool { return y == y && !(x >= y) } //nolint:staticcheck // NaN is unordered

// Compare returns -1, 0 or +1 as x sorts before, with or after y in the order of [Less].
func Compare[T Ordered](x, y T) int {
	order := 0
	if Less(x, y) {
		order = -1
	}
	if Less(y, x) {
		order = +1
	}
	return order
}

// Or returns the first of values that is not zero, or else zero.
func Or[T comparable](values ...T) T {
	var none T
	for i := range values {
		if values[i] != none {
			return values[i]
		}
	}
	return none
}
