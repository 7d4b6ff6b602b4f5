package gotype

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"testing"
)

// The text declares types that are laid out as those after it.
const declarations = `package gotype
type padded struct { a uint8; b complex64; c [3]int16; d struct{} }
type pair[T any] struct { first, second T }
type list struct { next *list; rest []list }
`

type (
	padded struct {
		A uint8
		B complex64
		C [3]int16
		D struct{}
	}
	pair[T any] struct{ First, Second T }
	list        struct {
		Next *list
		Rest []list
	}
)

func describe(t *testing.T, params, spelled string) *Type {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", declarations+"func f"+params+"(x "+spelled+") {}", 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("gotype", fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	d := Describer{Fset: fset, Holds: func(*types.Pointer) types.Type { return nil }}
	return d.Describe(pkg.Scope().Lookup("f").(*types.Func).Signature().Params().At(0).Type())
}

func TestAgreesWithReflect(t *testing.T) {
	ids := map[string]string{}
	for spelled, want := range map[string]reflect.Type{
		"byte":                          reflect.TypeFor[byte](),
		"[]rune":                        reflect.TypeFor[[]rune](),
		"complex128":                    reflect.TypeFor[complex128](),
		"any":                           reflect.TypeFor[any](),
		"error":                         reflect.TypeFor[error](),
		"[0]int16":                      reflect.TypeFor[[0]int16](),
		"padded":                        reflect.TypeFor[padded](),
		"[2]pair[bool]":                 reflect.TypeFor[[2]pair[bool]](),
		"list":                          reflect.TypeFor[list](),
		"map[string]<-chan int":         reflect.TypeFor[map[string]<-chan int](),
		"func(int, ...bool) (int, int)": reflect.TypeFor[func(int, ...bool) (int, int)](),
		"struct{}":                      reflect.TypeFor[struct{}](),
		"struct{ A int8; B *padded `k:\"v\"` }": reflect.TypeFor[struct {
			A int8
			B *padded `k:"v"`
		}](),
	} {
		got := describe(t, "", spelled)
		if got.String() != want.String() || got.Kind != want.Kind() || got.Size() != int64(want.Size()) || got.Align() != int64(want.Align()) {
			t.Errorf("%s: got %v of %d bytes, aligned to %d; want %v, %d, %d", spelled, got, got.Size(), got.Align(), want, want.Size(), want.Align())
		}
		if other, taken := ids[got.ID()]; taken || !got.Known() {
			t.Errorf("%s is not known, or has the ID of %q", spelled, other)
		}
		ids[got.ID()] = spelled
	}
}

func TestBind(t *testing.T) {
	generic := describe(t, "[K, V any]", "func(pair[V]) []K")
	got := generic.Bind([]*Type{describe(t, "", "padded"), describe(t, "", "int8")})
	want := describe(t, "", "func(pair[int8]) []padded")
	if generic.Known() || !generic.Generic() || !reflect.DeepEqual(got, want) {
		t.Errorf("%v became %v, not %v", generic, got, want)
	}
}
