package apply

import "github.com/gander-gpu/gander/kernel"

// Map1 applies a function of one element.
func Map1[A, R any](t kernel.Thread, f func(A) R, a []A, out []R) {
	i := t.Index()
	out[i] = f(a[i])
}

// Map2 applies a function of two elements.
func Map2[A, B, R any](t kernel.Thread, f func(A, B) R, a []A, b []B, out []R) {
	i := t.Index()
	out[i] = f(a[i], b[i])
}

// Map3 applies a function of three elements.
func Map3[A, B, C, R any](t kernel.Thread, f func(A, B, C) R, a []A, b []B, c []C, out []R) {
	i := t.Index()
	out[i] = f(a[i], b[i], c[i])
}

// Map4 applies a function of four elements.
func Map4[A, B, C, D, R any](t kernel.Thread, f func(A, B, C, D) R, a []A, b []B, c []C, d []D, out []R) {
	i := t.Index()
	out[i] = f(a[i], b[i], c[i], d[i])
}
