package registry_test

import (
	"path"
	"runtime"
	"testing"
	"testing/fstest"

	"github.com/gander-gpu/gander/internal/registry"
)

const self = "github.com/gander-gpu/gander/internal/registry_test"

// register is small enough to be inlined, as gander.Register is.
func register() string { return registry.Caller(1) }

var atInit = register()

func generic[T any]() string { return func() string { return register() }() }

func TestCaller(t *testing.T) {
	for name, test := range map[string]struct{ got, want string }{
		"direct":      {registry.Caller(0), self},
		"inlined":     {register(), self},
		"initialiser": {atInit, self},
		"generic":     {generic[fstest.MapFS](), self},
		"above":       {registry.Caller(1), "testing"},
		"too far":     {registry.Caller(100), ""},
	} {
		if test.got != test.want {
			t.Errorf("%s: got %q, want %q", name, test.got, test.want)
		}
	}
}

func TestSplitSymbol(t *testing.T) {
	for symbol, want := range map[string][2]string{
		"main.main":                  {"main", "main"},
		"math/bits.Len":              {"math/bits", "Len"},
		"a.org/b%2ev2.(*T).M.func1":  {"a.org/b.v2", "(*T).M.func1"},
		"a.org/b.c/d%2ee%2ef.init.0": {"a.org/b.c/d.e.f", "init.0"},
		"a.org/b.T[c.org/d.U]":       {"a.org/b", "T[c.org/d.U]"},
		"gogo":                       {"", "gogo"},
	} {
		if pkg, name := registry.SplitSymbol(symbol); [2]string{pkg, name} != want {
			t.Errorf("%s: got %q, %q; want %q", symbol, pkg, name, want)
		}
	}
}

func TestAddRecordsCallersDirectory(t *testing.T) {
	_, file, _, _ := runtime.Caller(0)
	for pkg, want := range map[string]string{self: path.Dir(file), "math": ""} {
		registry.Add(pkg, fstest.MapFS{})
		if got := registry.All()[pkg].(registry.Files).Dir; got != want {
			t.Errorf("%s: got %q, want %q", pkg, got, want)
		}
	}
}
