package cases

import (
	"cmp"
	"math"
	"math/bits"
	"math/cmplx"
	"reflect"
	"strings"
	"unsafe"

	"github.com/gander-gpu/gander/internal/source/testdata/lib.v2"
	"github.com/gander-gpu/gander/internal/source/testdata/stranger"
)

func plain(x int) int { return x + 1 }

func forwards(x int) int {
	return plain(x)
}

func variadic(xs ...int) (n int) { return len(xs) }

func first[S ~[]E, E any](s S) { _ = E(s[0]) }

func pair[A, B any](a A, b []B) {}

func unusedParam[A, B any](a A) {}

func sizeOf[A any]() uintptr { return unsafe.Sizeof(*new(A)) }

type ID[T any] int

func byID[T any](ID[T]) { _ = new(T) }

type Vec struct{ X, Y float32 }

func (v Vec) Sum() float32 { return v.X + v.Y }
func (v *Vec) Clear()      { *v = Vec{} }
func (v Vec) func1()       {}

type Floats []float32

type Pair[T any] struct{ A, B T }

func (p Pair[_]) Len() int { return 2 }
func (p *Pair[T]) Swap()   { p.A, p.B = p.B, p.A }

type Outer struct {
	lib.Base
	*Vec
}

type Summer interface{ Sum() float32 }

func init() {
	add(plain, "plain { return x + 1 }")
	add(forwards, "forwards { return plain(x) }")
	add(variadic, "variadic { return len(xs) }")
	add(lib.Double, "Double { return 2 * x }")
	add(lib.Twice[float32], "Twice[float32] { return x + x }")
	add(first[Floats], "first[cases.Floats float32] { _ = E(s[0]) }")
	add(pair[Pair[Vec], lib.Box[*int8]], "pair[cases.Pair[cases.Vec] lib.Box[*int8]] { }")
	add(unusedParam[int, bool], "unusedParam[int ?] { }")
	add(sizeOf[int], "refused: sizeOf uses the type parameter A, which its signature does not reveal")
	add(byID[[]Vec], "byID[[]cases.Vec] { _ = new(T) }")

	add(Vec.Sum, "(cases.Vec).Sum")
	add((*Vec).Sum, "(*cases.Vec).Sum")
	add((*Vec).Clear, "(*cases.Vec).Clear")
	add(Vec.func1, "(cases.Vec).func1")
	add(Pair[int].Len, "(cases.Pair[int]).Len")
	add((*Pair[Vec]).Swap, "(*cases.Pair[cases.Vec]).Swap")
	add(Outer.Get, "(cases.Outer).Get")
	add((*Outer).Clear, "(*cases.Outer).Clear")
	add(Summer.Sum, "(cases.Summer).Sum")
	type unnamed = struct{ Vec }
	add(unnamed.Sum, "(struct{cases.Vec}).Sum")
	type local struct{ Vec }
	add(local.Sum, "(cases.local).Sum")

	add(math.Sqrt, "math.Sqrt")
	add(math.Abs, "math.Abs")
	add(math.Floor, "math.Floor")
	add(bits.OnesCount, "bits.OnesCount")
	add(cmp.Compare[int], "cmp.Compare[int]")
	add(cmplx.Conj, "cmplx.Conj")
	add(math.Gamma, "refused: math.Gamma is not available in kernels")

	add(Vec{}.Sum, "refused: the method value Vec.Sum holds its receiver in host memory")
	add(new(Pair[int]).Swap, "refused: Swap holds its receiver in host memory")
	add(stranger.Triple, "refused: stranger is not registered; add to it:\n\t//go:embed *.go\n\tvar source embed.FS\n\tfunc init() { gander.Register(source) }")
	add(stranger.Node.Value, "refused: stranger is not registered")
	add(strings.ToUpper, "refused: package strings is not available in kernels; of the standard library, kernels may use cmp, ")
	add(reflect.MakeFunc(reflect.TypeFor[func()](), nil).Interface(), "refused: made by package reflect")
	add((func())(nil), "refused: the function is nil")
	add(3, "refused: a function is needed")
}
