package source

import (
	"fmt"
	"go/ast"
	"go/types"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander/internal/registry"
	_ "github.com/gander-gpu/gander/internal/std"
	_ "github.com/gander-gpu/gander/kernel"
	_ "github.com/gander-gpu/gander/num"
)

func program(packages map[string]fs.FS) *Program {
	return New(func() map[string]fs.FS { return packages })
}

// single makes a program whose package a.org/p has the given text, from line 1.
func single(text string) *Program {
	return program(map[string]fs.FS{
		"a.org/p":   files("p.go", "package p;"+text),
		"a.org/odd": files("q.go", `package q; import "time"; const Tick = time.Second; const Two = 2; type T struct{ D time.Duration }`),
		"math":      files("m.go", "package math; const Pi = 3"),
	})
}

// lookup returns the object "name" or the method "T.name" of a.org/p.
func lookup(t *testing.T, p *Program, name string) types.Object {
	t.Helper()
	name, member, _ := strings.Cut(name, ".")
	obj, err := p.Lookup("a.org/p", name)
	if err != nil {
		t.Fatal(err)
	}
	if member != "" {
		obj, _, _ = types.LookupFieldOrMethod(obj.Type(), true, obj.Pkg(), member)
	}
	return obj
}

func function(t *testing.T, p *Program, name string) *Func {
	t.Helper()
	f, err := p.Func(lookup(t, p, name).(*types.Func))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// checkBody verifies that f has no fault, and that its body uses the objects that f lists.
func checkBody(t *testing.T, p *Program, f *Func) {
	t.Helper()
	if err := p.Fault(f.Lit.Pos(), f.Lit.End()); err != nil {
		t.Errorf("%s: %v", f.Name, err)
	}
	sig := p.Info.TypeOf(f.Lit).(*types.Signature)
	declared := slices.AppendSeq(slices.Collect(sig.Params().Variables()), sig.Results().Variables())
	for n := range ast.Preorder(f.Lit.Body) {
		id, _ := n.(*ast.Ident)
		switch obj := p.Info.Uses[id].(type) {
		case *types.Var:
			if !obj.IsField() && f.Lit.Pos() <= obj.Pos() && obj.Pos() < f.Lit.Body.Pos() && !slices.Contains(declared, obj) {
				t.Errorf("%s uses %v, which is not in its signature", f.Name, obj)
			}
		case *types.TypeName:
			if param, ok := obj.Type().(*types.TypeParam); ok && !slices.Contains(f.TypeParams, param) {
				t.Errorf("%s uses %v, which is not among its type parameters", f.Name, obj)
			}
		}
	}
}

func TestFunc(t *testing.T) {
	p := single(`
		import ("embed"; "unsafe"; . "a.org/odd"; renamed "a.org/odd"; "a.org/odd"; _ "a.org/unknown")
		//go:embed *.go
		var files embed.FS
		const (a = iota * 3; b; c)
		type V[E any] struct{ e E }
		type N int
		type Alias = N
		type Later Alias
		func later(l Later) N { return N(l) + b }
		func named(x int, _ bool, ys ...int) (sum int, ok bool) { sum = x + ys[0]; ok = true; return }
		func generic[S ~[]E, E any](s S) E { var e E = s[0]; return V[E]{e}.Get() }
		func recursive[T any](n int) { if n > 0 { recursive[T](n - 1) } }
		func (v V[X]) Get() X { var x X = v.e; return x }
		func (*V[_]) Blank(int) {}
		func (n Alias) ViaAlias() N { return n + c }
		func imports() (x [Two + q.Two + renamed.Two + unsafe.Sizeof(0) + c]int) { return x }`)
	want := map[string]string{
		"named":      "func(x int, _ bool, ys ...int) (sum int, ok bool)",
		"generic":    "func(s S) E",
		"later":      "func(l p.Later) p.N",
		"recursive":  "func(n int)",
		"V.Get":      "func(v p.V[X]) X",
		"V.Blank":    "func(*p.V[_], int)",
		"N.ViaAlias": "func(n p.Alias) p.N",
		"imports":    "func() (x [20]int)",
	}
	for name, want := range want {
		if got := typeString(p.Info.TypeOf(function(t, p, name).Lit)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	if _, err := p.Import("a.org/p"); err != nil {
		t.Fatal(err)
	}
	for name := range want {
		checkBody(t, p, function(t, p, name))
	}
	for _, sel := range p.Info.Selections {
		if method, ok := sel.Obj().(*types.Func); ok {
			if f, err := p.Func(method); f != function(t, p, "V.Get") {
				t.Errorf("the instance %v leads to %v, %v", method, f, err)
			}
		}
	}
}

func TestFuncHeader(t *testing.T) {
	for text, want := range map[string]string{
		"package p\nfunc f() {}":                                                   "false false false",
		"package p\n// Doc.\n//gander:fastmath\r\nfunc f() {}":                     "true false false",
		"package p\n//gander:unchecked why\n//gander:fastmath\nfunc f() {}":        "true true false",
		"package p\n//gander:fastmath\nfunc g() {}\nfunc f() {}":                   "false false false",
		"//go:build go1.21\npackage p\nfunc f() {}":                                "false false true",
		"//go:build go1.22\npackage p\nfunc f() {}":                                "false false false",
		"package p\n//gander:fast\nfunc f() {}":                                    "p.go:2:1: unknown directive //gander:fast; there are //gander:fastmath and //gander:unchecked",
		"package p\nfunc f()":                                                      "p.go:2:1: f has no body in Go: kernels cannot call assembly or linked-in functions",
		"package p\n//line a/b.y:7:1\nvar v int\n/*line /c/d/e.y:20:3*/func f()\n": "e.y:20:3: f has no body in Go: kernels cannot call assembly or linked-in functions",
	} {
		p := program(map[string]fs.FS{"a.org/p": files("p.go", text)})
		f, err := p.Func(lookup(t, p, "f").(*types.Func))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(f.FastMath, f.Unchecked, f.SharedLoopVars)
		}
		if got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestOnlyWhatIsReachedIsLoaded(t *testing.T) {
	p := single(`import ("a.org/odd"; "math")
		var host q.T
		func run() { _ = host }
		func f() int { return math.Pi }`)
	checkBody(t, p, function(t, p, "f"))
	if p.open("a.org/odd").loaded || p.open("a.org/p").scope["run"].declared {
		t.Error("code that f does not reach was loaded")
	}
}

// A stand-in may rest on a package that imports the standard one.
func TestImportCycle(t *testing.T) {
	p := program(map[string]fs.FS{
		"a.org/p": files("p.go", `package p; import ("math"; "a.org/num"); func f() (x [num.B + math.C + num.D]int) { math.Exp(); return }`),
		"math":    files("m.go", `package math; import "a.org/num"; const A = 1; const C = num.B + 1; func Exp() { num.Exp() }`),
		"a.org/num": files("n.go", `package num; import "math"; const B = math.A + 1; const D = math.C + 1
			func Exp() { math.Exp() }`),
	})
	f := function(t, p, "f")
	if got, want := typeString(p.Info.TypeOf(f.Lit)), "func() (x [9]int)"; got != want || len(p.faults) > 0 {
		t.Errorf("got %s with faults %v, want %s", got, p.faults, want)
	}
}

// Checking piecemeal must come to the same as the compiler's checking all at once.
func TestOwnPackagesCheck(t *testing.T) {
	for path := range registry.All() {
		p := New(registry.All)
		k, err := p.load(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range slices.Backward(k.decls) {
			p.checkFully(d)
			if err := p.Fault(d.node.Pos(), d.node.End()); err != nil &&
				!strings.Contains(err.Reason, "is not registered") && !strings.Contains(err.Reason, "is not available in kernels") {
				t.Errorf("%s: %v", path, err)
			} else if f, _ := p.newFunc(d, d.body, d.name(), d.body); err == nil && d.body != nil {
				checkBody(t, p, f)
			}
		}
	}
}

const (
	noTime  = "package time is not available in kernels; of the standard library, kernels may use math, unsafe"
	noOther = "package a.org/other is not registered; " + howToRegister + "\n\t" + howToBundle + " a.org/other"
)

func TestFault(t *testing.T) {
	for text, want := range map[string]string{
		`import "fmt"; func f() { fmt.Println(); fmt.Print() }`:                                  "p.go:1:36: package fmt is not available in kernels; print with kernel.Printf (of the standard library, kernels may use math, unsafe)",
		`import "fmt"; func g() { fmt.Println() }; func f() {}`:                                  "<nil>",
		`import "time"; func f(d time.Duration) {}`:                                              "p.go:1:35: " + noTime,
		`import "a.org/other"; func f() { other.F() }`:                                           "p.go:1:44: " + noOther,
		`import "a.org/other"; func f() { different.F() }`:                                       "p.go:1:44: " + noOther,
		`import . "a.org/other"; func f() { F() }`:                                               "p.go:1:46: " + noOther,
		`import "a.org/other"; var other int; func f() { other++ }`:                              "<nil>",
		`import "math"; func f() { math.J0(1) }`:                                                 "p.go:1:37: math.J0 is not available in kernels; write it in Go, or compute it on the host",
		`import . "math"; func f() { J0(1) }`:                                                    "p.go:1:39: math.J0 is not available in kernels; write it in Go, or compute it on the host",
		`func f() { g() }`:                                                                       "p.go:1:22: g is not in the registered source of package a.org/p; embed all its files with //go:embed *.go",
		`import "time"; type T struct{ d time.Duration; n int }; func f(t T) int { return t.n }`: "<nil>",
		`import "time"; func g([]time.Duration) {}; func f() { g([]int{}) }`:                     "p.go:1:35: " + noTime,
	} {
		p := single(text)
		if obj, err := p.Lookup("a.org/p", "g"); err == nil {
			function(t, p, obj.Name())
		}
		lit := function(t, p, "f").Lit
		if got := fmt.Sprint(p.Fault(lit.Pos(), lit.End())); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestExplain(t *testing.T) {
	p := single(`import ("time"; "a.org/other"; "a.org/odd")
		type S struct { ok int; o other.T; d time.Duration }
		type Outer struct { next *Outer; s [2]S }
		type Embeds struct { other.T }
		type List[E any] struct { e E; t time.Time }
		const (first = time.Second * iota; second; fine = 1)
		var derived = second + 1
		const far = q.Tick
		var instance List[int]
		func result() time.Duration
		func (S) method(other.T)
		func f() { x := derived; for _, y := range result() { _, _ = x, y } }`)
	for name, want := range map[string]string{
		"S": "p.go:2:29: " + noOther, "S.d": "p.go:2:40: " + noTime, "S.ok": "<nil>",
		"Outer": "p.go:2:29: " + noOther, "Embeds": "p.go:4:24: " + noOther,
		"second": "p.go:6:18: " + noTime, "derived": "p.go:6:18: " + noTime, "fine": "<nil>",
		"far": "q.go:1:40: " + noTime, "instance": "p.go:5:36: " + noTime, "instance.t": "p.go:5:36: " + noTime,
		"result": "p.go:10:17: " + noTime, "S.method": "p.go:11:19: " + noOther,
	} {
		if got := fmt.Sprint(p.Explain(lookup(t, p, name))); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, want)
		}
	}
	for n := range ast.Preorder(function(t, p, "f").Lit.Body) {
		if id, ok := n.(*ast.Ident); ok && (id.Name == "x" || id.Name == "y") {
			if err := p.Explain(p.Info.ObjectOf(id)); err == nil || err.Reason != noTime {
				t.Errorf("%s: got %v", id.Name, err)
			}
		}
	}
}
