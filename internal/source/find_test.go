package source

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"go/printer"
	"go/token"
	"go/types"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gander-gpu/gander/internal/registry"
	"github.com/gander-gpu/gander/internal/source/testdata/cases"
)

//go:embed *.go
var own embed.FS

func init() { registry.Add(registry.Caller(0), own) }

const casesPath = module + "/internal/source/testdata/cases"

// files makes a package of alternating names and texts.
func files(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

// withStandIns lists the registered packages, and a few functions of the standard library.
func withStandIns() map[string]fs.FS {
	all := registry.All()
	all["math"] = files("a.go", `package math
		func Sqrt(x float64) float64 { return x }
		func Abs(x float64) float64 { return x }
		func Floor(x float64) float64 { return x }`)
	all["math/bits"] = files("a.go", "package bits; func OnesCount(x uint) int { return 0 }")
	all["math/cmplx"] = files("a.go", "package cmplx; func Conj(x complex128) complex128 { return x }")
	all["cmp"] = files("a.go", "package cmp; func Compare[T ~int | ~uint](x, y T) int { return 0 }")
	return all
}

func typeString(t types.Type) string {
	if t == nil {
		return "?"
	}
	return types.TypeString(t, (*types.Package).Name)
}

func text(node any) string {
	var b strings.Builder
	if err := printer.Fprint(&b, token.NewFileSet(), node); err != nil {
		return err.Error()
	}
	return strings.Join(strings.Fields(b.String()), " ")
}

// describe writes the result of Find as package cases expects it.
func describe(p *Program, fn any) string {
	ref, err := p.Find(reflect.ValueOf(fn))
	if e, ok := errors.AsType[*Error](err); ok {
		return "refused: " + e.Error()
	}
	if ref.Func == nil {
		return fmt.Sprintf("(%s).%s", typeString(ref.Recv), ref.Method.Name())
	}
	name := ref.Func.Name
	if len(ref.TypeArgs) > 0 {
		var args []string
		for _, arg := range ref.TypeArgs {
			args = append(args, typeString(arg))
		}
		name += fmt.Sprint(args)
	}
	if p.open(ref.Func.Pkg.Path()).standIn() {
		return ref.Func.Pkg.Name() + "." + name
	}
	return name + " " + text(ref.Func.Lit.Body)
}

func checkCase(t *testing.T, p *Program, c cases.Case) {
	t.Helper()
	got := describe(p, c.Fn)
	for want := range strings.SplitSeq(c.Want, " | ") {
		reason, refused := strings.CutPrefix(want, "refused: ")
		if got == want || refused && strings.HasPrefix(got, "refused: ") && strings.Contains(got, reason) {
			return
		}
	}
	t.Errorf("got  %s\nwant %s", got, c.Want)
	if v := reflect.ValueOf(c.Fn); v.Kind() == reflect.Func {
		t.Logf("%+v", symbolAt(v.Pointer()))
	}
}

func TestFind(t *testing.T) {
	t.Run("alone", func(t *testing.T) {
		for _, c := range cases.All {
			checkCase(t, New(withStandIns), c)
		}
	})
	t.Run("together", func(t *testing.T) {
		p := New(withStandIns)
		for _, c := range slices.Concat(cases.All, cases.All) {
			checkCase(t, p, c)
		}
	})
	t.Run("CRLF and BOM", func(t *testing.T) {
		p := New(editing(t, func(_ string, text []byte) []byte {
			return append([]byte("\uFEFF"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...)
		}))
		for _, c := range cases.All {
			checkCase(t, p, c)
		}
	})
}

// editing lists the packages with the files of package cases edited; nil leaves a file out.
func editing(t *testing.T, edit func(name string, text []byte) []byte) func() map[string]fs.FS {
	all := withStandIns()
	original := all[casesPath].(registry.Files)
	names, err := fs.Glob(original, "*.go")
	if err != nil {
		t.Fatal(err)
	}
	edited := fstest.MapFS{}
	for _, name := range names {
		text, err := fs.ReadFile(original, name)
		if err != nil {
			t.Fatal(err)
		}
		if text = edit(name, text); text != nil {
			edited[name] = &fstest.MapFile{Data: text}
		}
	}
	all[casesPath] = registry.Files{FS: edited, Dir: original.Dir}
	return func() map[string]fs.FS { return all }
}

func caseFor(t testing.TB, prefix string) any {
	i := slices.IndexFunc(cases.All, func(c cases.Case) bool { return strings.HasPrefix(c.Want, prefix) })
	if i < 0 {
		t.Fatalf("no case %q", prefix)
	}
	return cases.All[i].Fn
}

func TestFindInOtherSource(t *testing.T) {
	none := func(string, []byte) []byte { return nil }
	onlyList := func(name string, text []byte) []byte {
		if name != "cases.go" {
			return nil
		}
		return text
	}
	shifted := func(_ string, text []byte) []byte { return append([]byte("\n"), text...) }
	retyped := func(_ string, text []byte) []byte {
		return bytes.ReplaceAll(text, []byte("plain(x int) int"), []byte("plain(x uint) uint"))
	}
	for _, test := range []struct {
		edit     func(string, []byte) []byte
		fn, want string
	}{
		{none, "plain", "must register all its files"},
		{onlyList, "plain", "plain is not in the registered source of package " + casesPath + "; embed all its files with //go:embed *.go"},
		{onlyList, "global.func1", "embed all its files with //go:embed *.go"},
		{shifted, "plain", "not from this source"},
		{retyped, "plain", "does not match its type in the binary"},
	} {
		checkCase(t, New(editing(t, test.edit)), cases.Case{Fn: caseFor(t, test.fn), Want: "refused: " + test.want})
	}
}

func TestFindInOwnTests(t *testing.T) {
	checkCase(t, New(registry.All), cases.Case{Fn: func() int { return 1 }, Want: "TestFindInOwnTests.func1 { return 1 }"})
}

func TestLateRegistration(t *testing.T) {
	const libPath = module + "/internal/source/testdata/lib.v2"
	all := withStandIns()
	lib := all[libPath]
	delete(all, libPath)
	p := New(func() map[string]fs.FS { return all })
	double, get := caseFor(t, "Double"), caseFor(t, "(cases.Outer).Get")
	checkCase(t, p, cases.Case{Fn: double, Want: "refused: lib.v2 is not registered"})
	checkCase(t, p, cases.Case{Fn: get, Want: "refused: lib.v2 is not registered"})
	all[libPath] = lib
	checkCase(t, p, cases.Case{Fn: double, Want: "Double { return 2 * x }"})
	checkCase(t, p, cases.Case{Fn: get, Want: "(cases.Outer).Get"})
}

// BenchmarkFirstFind starts from nothing, in a package of some 3,000 lines.
func BenchmarkFirstFind(b *testing.B) {
	fn := reflect.ValueOf(func(x float32) float32 { return x * x })
	for b.Loop() {
		if _, err := New(registry.All).Find(fn); err != nil {
			b.Fatal(err)
		}
	}
}
