package limittest

import (
	"flag"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/gander-gpu/gander/internal/target"
	"github.com/gander-gpu/gander/internal/target/ptx"
	"github.com/gander-gpu/gander/internal/target/x86"
)

var large = flag.Bool("large", false, "also run the cases that take a second or more each")

func needLarge(t *testing.T) {
	t.Helper()
	if !*large {
		t.Skip("it needs -large")
	}
}

var targets = []target.Target{ptx.Target(90), x86.AVX512}

// allocated compiles a program, and gives the bytes that took. Unlike time, that is the same on every run.
func allocated(text string, to target.Target, proved bool) (int64, error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := compile(text, to, proved)
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc), err
}

// doubling makes a chain of declarations, each of which mentions the one before twice.
func doubling(first, next, body string) func(int) string {
	return func(n int) string {
		return program(first+"\n"+repeat(n, next+"\n"), strings.ReplaceAll(body, "#", fmt.Sprint(n)))
	}
}

func padding(bytes int) string { return "/*" + strings.Repeat(" ", bytes) + "*/" }

var limits = []struct {
	name        string
	source      func(n int) string
	under, over int
	slow        bool
	refusal     string
}{
	{"package", func(n int) string { return program(padding(n), "") }, 16<<20 - 200, 16 << 20, true, "has more than 16 MiB of source; move its kernels"},
	{"function", func(n int) string { return program("", padding(n)) }, 1<<20 - 200, 1 << 20, false, "bytes of source, and a function may have 1048576; split it"},
	{"long function", repeated("a++"), 1, 400_000, false, "bytes of source, and a function may have 1048576"},
	{"called function", func(n int) string { return program("func f() {"+padding(n)+"}", "f()") }, 1, 1 << 20, false, "cannot call f: f has 1048591 bytes of source"},
	{"blocks", nested("if a > # {", "y[i] = a }"), 255, 20_000, false, "run nests blocks more than 256 deep"},
	{"operators", func(n int) string { return program("", "a = a"+strings.Repeat(" + a", n)) }, 9990, 90_000, false, "run has a chain of more than 10000 operators"},
	{"labels", func(n int) string {
		return program("", repeat(n, "if a == # { goto l# }\n")+repeat(n, "l#: y[i] = a; a *= 3\n"))
	}, 256, 5000, false, "cannot have more than 256 labels whose gotos overlap"},
	{"calls", doubling("func f0(a int32) int32 { return a }", "func f@(a int32) int32 { return f#(a * a) }", "a = f#(a)"), 198, 5000, false, "cannot nest calls more than 200 deep"},
	{"nesting by calls", doubling("func f0(y []int32) {}", "func f@(y []int32) {"+repeat(20, "if y[0]++; y[1] > 0 {")+"f#(y)"+repeat(20, "; y[0]++ }")+"}", "f#(y)"),
		50, 190, true, "nests branches and loops more than 1024 deep"},
	{"instructions", repeated("a = a*a*a*a*a*a*a*a*a*a + a"), 19_900, 30_000, true, "grows past 200000 instructions"},
	{"instructions by calls", doubling("func f0(a int32) int32 { return a*a + 1 }", "func f@(a int32) int32 { return f#(f#(a)) }", "a = f#(a)"), 15, 60, true, "as every call is inlined; make repeated calls in a loop"},
	{"calls that fold away", doubling("func f0(a int32) int32 { return a }", "func f@(a int32) int32 { return f#(f#(a)) }", "a = f#(a)"), 16, 60, true, "makes calls whose bodies add up to more than 4000000 instructions"},
	{"fields", doubling("type T0 struct{ a, b, c, d, e, f, g, h int8 }", "type T@ struct{ a, b T# }", "var s T#; u := s; if u == s { a++ }"), 6, 16, true, "cannot handle a value with this many fields"},
	{"local arrays", func(n int) string { return program("", fmt.Sprintf("var v [%d]int32; v[a] = 1; a = v[i]", n)) }, 64 << 10, 1 << 40, false, "more than 256 KiB of arrays"},
	{"table", func(n int) string { return program(fmt.Sprintf("var table = [%d]int32{5: 1}", n), "a = table[a]") }, 1 << 20, 1 << 40, false, "needs more than 256 MiB"},
}

func TestLimits(t *testing.T) {
	for _, l := range limits {
		t.Run(l.name, func(t *testing.T) {
			if l.slow {
				needLarge(t)
			}
			for _, to := range targets {
				if err := compile(l.source(l.under), to, false); err != nil {
					t.Errorf("%d for %s gave %.300v", l.under, to.Name(), err)
				}
			}
			bytes, err := allocated(l.source(l.over), targets[0], false)
			if err == nil || !strings.Contains(err.Error(), l.refusal) || len(err.Error()) > 300 || bytes > 1<<30 {
				t.Errorf("%d took %d MiB, and gave %.400v\nwant %s", l.over, bytes>>20, err, l.refusal)
			}
		})
	}
}

// Unrolling is never needed, so it stops short of the limits, and loops stay loops.
func TestUnrollingRefusesNothing(t *testing.T) {
	for _, body := range []string{
		"var v [2]int32\n" + repeat(40, "for j# := range 2 { v[j#] += a\n") + "a *= a\n" + repeat(40, "}\n") + "a += v[0] + v[1]",
		"for j := range 1 << 40 { a = a*a + int32(j) }",
		"var v [256]int32\n" + repeat(300, "for j := range v { v[j] = v[j]*a + #; a ^= v[j] }\n"),
	} {
		if len(body) > 10_000 && !*large {
			continue
		}
		if err := compile(program("", body), targets[0], false); err != nil {
			t.Errorf("%.60s gave %v", body, err)
		}
	}
}

func TestCostGrowsInProportion(t *testing.T) {
	needLarge(t)
	for _, s := range shapes {
		t.Run(s.name, func(t *testing.T) {
			for _, to := range targets {
				for _, proved := range []bool{false, true} {
					small, _ := allocated(s.source(s.large/10), to, proved)
					bytes, err := allocated(s.source(s.large), to, proved)
					if err != nil || bytes > 20*small {
						t.Errorf("%d for %s: %v, with %d MiB, where a tenth took %d", s.large, to.Name(), err, bytes>>20, small>>20)
					}
				}
			}
		})
	}
}

func BenchmarkGrowth(b *testing.B) {
	for _, s := range shapes {
		for _, to := range targets {
			for _, n := range []int{s.large / 10, s.large} {
				b.Run(fmt.Sprint(s.name, "/", to.Name(), "/", n), func(b *testing.B) {
					b.ReportAllocs()
					for text := s.source(n); b.Loop(); {
						if err := compile(text, to, false); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}
