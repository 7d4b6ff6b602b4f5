package source

import (
	"go/ast"
	"go/types"
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/gander-gpu/gander/internal/registry"
	"github.com/gander-gpu/gander/internal/source/testdata/lib.v2"
	"github.com/gander-gpu/gander/internal/source/testdata/stranger"
)

type (
	celsius        float32
	tag[T any]     uint8
	chain[T any]   struct{ Next *chain[T] }
	both[K, V any] struct {
		Keys []K
		Tag  tag[V]
	}
	shape interface{ area(scale ...int) float32 }
	timed struct{ D time.Duration }
)

func (c celsius) Kelvin() float32 { return float32(c) + 273.15 }

// samples pairs each type, as the binary has it, with its own spelling.
func samples() []reflect.Type {
	type point struct{ X, Y int }
	type celsius float32
	return []reflect.Type{
		reflect.TypeFor[byte](),
		reflect.TypeFor[complex64](),
		reflect.TypeFor[unsafe.Pointer](),
		reflect.TypeFor[error](),
		reflect.TypeFor[any](),
		reflect.TypeFor[map[string][]*[3]rune](),
		reflect.TypeFor[<-chan bool](),
		reflect.TypeFor[func(int, ...string) (a, b bool)](),
		reflect.TypeFor[struct {
			lib.Base
			hidden int `a:"b"`
		}](),
		reflect.TypeFor[interface{ m(int) }](),
		reflect.TypeFor[shape](),
		reflect.TypeFor[timed](),
		reflect.TypeFor[point](),
		reflect.TypeFor[celsius](),
		reflect.TypeFor[outerCelsius](),
		reflect.TypeFor[lib.Box[point]](),
		reflect.TypeFor[lib.Box[struct{ a, b int }]](),
		reflect.TypeFor[chain[lib.Base]](),
		reflect.TypeFor[tag[point]](),
		reflect.TypeFor[tag[[2]*lib.Box[[]any]]](),
		reflect.TypeFor[tag[struct{}]](),
		reflect.TypeFor[both[func(a, b int), both[int, outerCelsius]]](),
	}
}

type outerCelsius = celsius

func TestTypeOf(t *testing.T) {
	for i, sample := range samples() {
		p := New(registry.All)
		got, err := p.TypeOf(sample)
		if err != nil {
			t.Errorf("%v: %v", sample, err)
			continue
		}
		ref, err := p.Find(reflect.ValueOf(samples))
		if err != nil {
			t.Fatal(err)
		}
		body := ref.Func.Lit.Body.List
		call := body[len(body)-1].(*ast.ReturnStmt).Results[0].(*ast.CompositeLit).Elts[i].(*ast.CallExpr)
		if want := p.Info.TypeOf(call.Fun.(*ast.IndexExpr).Index); !types.Identical(got, want) {
			t.Errorf("%v: got %v, want %v", sample, got, want)
		}
	}
}

func TestTypeOfUnregistered(t *testing.T) {
	p := New(registry.All)
	for sample, want := range map[reflect.Type]string{
		reflect.TypeFor[time.Duration](): "time.Duration int64",
		reflect.TypeFor[stranger.Node](): "stranger.Node struct{Next *stranger.Node; value float32}",
	} {
		got, err := p.TypeOf(sample)
		if err != nil {
			t.Fatal(err)
		}
		again, _ := p.TypeOf(reflect.SliceOf(sample))
		if s := typeString(got) + " " + typeString(got.Underlying()); s != want || !types.Identical(again, types.NewSlice(got)) {
			t.Errorf("got %s and %v, want %s", s, again, want)
		}
	}
}

func firstTwin() any {
	type twin struct{ N int }
	return func(twin) {}
}

func secondTwin() any {
	type twin struct{ N int }
	return func(twin) {}
}

func TestTypeOfTwins(t *testing.T) {
	p := New(registry.All)
	for _, fn := range []any{firstTwin(), secondTwin()} {
		twin := reflect.TypeOf(fn).In(0)
		if _, err := p.TypeOf(twin); err == nil || !strings.Contains(err.Error(), "rename one of them") {
			t.Errorf("got %v, want a refusal", err)
		}
		// A function that takes the type settles which it is.
		ref, err := p.Find(reflect.ValueOf(fn))
		if err != nil {
			t.Fatal(err)
		}
		want := p.Info.TypeOf(ref.Func.Lit).(*types.Signature).Params().At(0).Type()
		if got, err := p.TypeOf(twin); got != want {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
}
