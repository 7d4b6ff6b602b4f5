package reduce

import (
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander/internal/reduce/worker"
)

// newSession checks code that imports nothing.
func newSession() *session { return &session{universe: &universe{fset: token.NewFileSet()}} }

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

// Each case is cut for as long as it holds a text, which stands for the failure.
func TestCutsLeaveOnlyTheFailure(t *testing.T) {
	for _, c := range []struct{ name, code, failure, want string }{
		{"statements, and what only they need", `
			const k = 3
			type T struct{ a int }
			func (t T) get() int { return t.a }
			func f(x []int) {
				a, b := x[0], T{k}
				x[1] = b.get()
				x[1] = ^a
				x[2]++
			}`, "^", "func f(x []int) { x[1] = ^0 }"},
		{"control flow", `
			func f(x []int) {
			outer:
				for i := 0; i < 9; i++ {
					for j, v := range x {
						switch {
						case v > 2:
							continue outer
						case j == i:
							if v == 0 {
								x[0]++
							} else {
								x[1] <<= 1
							}
						}
					}
				}
			}`, "<<=", "func f(x []int) { x[1] <<= 1 }"},
		{"a chain of calls", `
			func twice(v, unused int) int { return v + v }
			func f(x []int) {
				a := ^x[0]
				b := twice(a,
					7)
				c := twice(b, b) * 3
				x[0] = c
			}`, "^x[", "func f(x []int) { x[0] = ^x[0] }"},
		{"parameters and fields", `
			type P struct{ a, b int; c bool }
			func g(first bool, p P, x []int) { x[0] = p.b % 1 }
			func f(x []int) { g(true, P{a: 1, b: 1}, x) }`,
			"p.b %", "type P struct{ b int } func g(p P, x []int) { x[0] = p.b % 1 } func f(x []int) { g(P{}, x) }"},
	} {
		s := newSession()
		const head, tail = "package p\n", "\nvar embedded = f\nfunc TestReduced() {}"
		p, err := s.formatted(head + c.code + tail)
		if err != nil {
			t.Fatal(c.name, err)
		}
		for stuck := 0; stuck < 2; stuck++ { // formatting, which joins lines, may allow more
			if stuck == 1 {
				p, _ = s.formatted(p.text)
			}
			all := p.cuts()
			for _, cut := range slices.Concat(all.statements, all.operands, all.details) {
				keepLines := cut.within(p.deviceCode())
				if next := s.smaller(p, cut, keepLines); next != nil && strings.Contains(next.text, c.failure) {
					if got, want := strings.Count(next.text, "\n"), strings.Count(p.text, "\n"); keepLines && got != want {
						t.Errorf("%s: a cut leaves %d lines of %d:\n%s", c.name, got, want, next.text)
					}
					p, stuck = next, -1
					break
				}
			}
		}
		if squeezed(p.text) != squeezed(head+c.want+tail) {
			t.Errorf("%s: got\n%s", c.name, p.text)
		}
	}
}

func TestReach(t *testing.T) {
	const code = `package p
		const ( a = iota; b )
		const ( c = 1; d = 2 )
		var table, other [2]int
		var unread int
		func init() { table[0] = b }
		func init() { unread = d }
		type T[E any] struct{}
		func (*T[E]) called() {}
		func (T[E]) uncalled() {}
		func root() { new(T[int]).called(); _ = table[c] }`
	checked, err := newSession().check(pkg{worker.Package, []string{code}})
	if err != nil {
		t.Fatal(err)
	}
	_, idle := checked.reach("root")
	var got []string
	for _, u := range idle {
		got = append(got, u.file.source(u))
	}
	if want := []string{"d = 2", "var unread int", "func init() { unread = d }", "func (T[E]) uncalled() {}"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamesOfSeveralPackagesShareAFile(t *testing.T) {
	c, err := newSession().check(
		pkg{"a", []string{"package a\ntype T struct{}\n//gander:unchecked\nfunc F() /* gone */ int { return g }\nconst g = 1"}},
		pkg{"b", []string{"package b\nimport \"a\"\ntype T struct{ a.T }\nfunc Test() { g := T{}; _, _ = g.T, a.F() }"}})
	if err != nil || len(c.faults) > 0 {
		t.Fatal(err, c.faults)
	}
	_, code := c.merged("Test")
	const want = `type T struct{} //gander:unchecked func F() int { return g2 } const g2 = 1
		type T2 struct{ T } func TestReduced() { g := T2{}; _, _ = g.T, F() }`
	if squeezed(code) != squeezed(want) {
		t.Errorf("got\n%s", code)
	}
}
