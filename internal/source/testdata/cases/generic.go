package cases

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/source/testdata/lib.v2"
	"github.com/gander-gpu/gander/internal/source/testdata/stranger"
)

func init() {
	generic[float32, bool](0)
	Pair[int8]{}.method()
}

func same[T any](x T) T { return x }

func zero[T any](T) (z T) { return }

func sized[T, Hidden any](T) uintptr { return unsafe.Sizeof(*new(Hidden)) }

func generic[T int | float32, U any](v T) {
	add(func(x T) T { return x * x }, "generic.func1[float32 ?] { return x * x }")
	add(func(x T) { _ = new(U) }, "refused: uses the type parameter U")
	type hides struct{ u U }
	add(func(x T) { _ = hides{} }, "refused: uses the type parameter U")
	add(func() T { return v }, "refused: captures the host variable v")
	both(func(T) int { return 1 }, func(T) int { return 2 }, ambiguous, ambiguous)

	add(same[T], "same[float32] { return x }")
	add((same[Pair[T]]), "same[cases.Pair[float32]] { return x }")
	add(same[int], "same[int] { return x }")
	add(lib.Twice[T], "Twice[float32] { return x + x }")
	add(
		pair[T,
			U],
		"pair[float32 bool] { }")
	var inferred func(T) T = zero
	add(inferred, "zero[float32] { return }")
	add(sized[T, Pair[T]], "sized[float32 cases.Pair[float32]] { return unsafe.Sizeof(*new(Hidden)) }")
	add(sized[T, U], "refused: uses the type parameter Hidden")
	both(same[T], same[T], "same[float32] { return x }", "same[float32] { return x }")
	both(same[T], zero[T], ambiguous, ambiguous)
	both(same[T], func(T) T { return 0 }, ambiguous, ambiguous)
	both(stranger.Same[T], func(T) T { return 0 }, ambiguous, ambiguous)
	add(stranger.Same[T], "refused: stranger is not registered")
	add(same[hides], "refused: type hides is declared in a generic function")

	add(Pair[T].Len, "(cases.Pair[float32]).Len")
	add((*Pair[T]).Len, "(*cases.Pair[float32]).Len")
	add(Pair[T]{}.Len, "refused: holds its receiver in host memory")
}

func (p Pair[E]) method() {
	add(func(e []E) {}, "Pair.method.func1[int8] { }")
	add(same[E], "same[int8] { return x }")
}
