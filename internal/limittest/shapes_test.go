package limittest

import (
	"fmt"
	"strings"
)

// repeat joins n copies of a text, in which # is the copy's number and @ the next.
func repeat(n int, text string) string {
	var b strings.Builder
	for k := range n {
		b.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "#", fmt.Sprint(k)), "@", fmt.Sprint(k+1)))
	}
	return b.String()
}

// program is a package with some declarations, and a kernel whose body computes a.
func program(declarations, body string) string {
	return `package generated
import "github.com/gander-gpu/gander/kernel"
` + declarations + `
func run(t kernel.Thread, x, y []int32) {
	i := t.Index()
	a := x[i]
` + body + `
	y[i] = a
}
`
}

func repeated(text string) func(int) string {
	return func(n int) string { return program("", repeat(n, text+"\n")) }
}

func nested(opening, closing string) func(int) string {
	return func(n int) string { return program("", repeat(n, opening+"\n")+"a++\n"+repeat(n, closing+"\n")) }
}

// A shape is a way in which source grows.
type shape struct {
	name   string
	large  int // a size that takes up to a second
	source func(n int) string
}

var shapes = []shape{
	{"arithmetic", 20_000, repeated("a = a*a + #")},
	{"loads", 5000, repeated("a = a*a + x[i+#]")},
	{"gathers", 5000, repeated("a = x[a]")},
	{"stores", 5000, repeated("y[i+#] = x[i+#] + a")},
	{"branches", 3000, repeated("if a > # { y[i] = a; a = x[i] }")},
	{"returns", 5000, repeated("if a == # { return }; a *= 3")},
	{"loops", 2000, repeated("for j := range a { a += j ^ # }")},
	{"unrolled loops", 1000, repeated("for j := range int32(8) { a = a*a + j }")},
	{"barriers", 2000, repeated("y[i] = a; t.Barrier(); a += y[0]")},
	{"atomics", 2000, repeated("a = kernel.AtomicAdd(&y[0], a)")},
	{"variables", 3000, func(n int) string {
		return program("", repeat(n, "v# := x[i] + #; y[i] = v#; v#++\n")+repeat(n, "a = a*a + v#\n"))
	}},
	{"variables in branches", 2000, repeated("v# := a; if a > # { v# = x[i] }; a += v#")},
	{"local arrays", 1000, repeated("{ var v [4]int32; v[a&3] = a; a += v[i&3] }")},
	{"closures", 2000, repeated("func() { a = a*a + # }()")},
	{"gotos", 2000, repeated("if a == # { goto l# }; y[i] = a; a *= 3\nl#:")},
	{"cases", 3000, func(n int) string { return program("", "switch a {\n"+repeat(n, "case #: a = x[i] * #\n")+"}") }},
	{"else-ifs", 3000, func(n int) string { return program("", repeat(n, "if a == # { a = x[i] * # } else ")+"{ a++ }") }},
	{"terms", 5000, func(n int) string { return program("", "a = a"+repeat(n, " + (a^#)")) }},
	{"calls in calls", 3000, func(n int) string {
		return program("func f(a, b int32) int32 { return a*a + b }", "a = "+repeat(n, "f(")+"a"+repeat(n, ", x[i+#])"))
	}},
	{"conditions", 1000, func(n int) string { return program("", "if a > 0"+repeat(n, " && x[i+#] != a")+" { a++ }") }},
	{"functions", 3000, func(n int) string {
		return program(repeat(n, "func f#(a int32) int32 { return a*a + # }\n"), repeat(n, "a = f#(a)\n"))
	}},
	{"methods", 3000, func(n int) string {
		return program("type T int32\n"+repeat(n, "func (a T) f#() int32 { return int32(a*a + #) }\n"), repeat(n, "a = T(a).f#()\n"))
	}},
	{"unreached source", 50_000, func(n int) string { return program(repeat(n, "func f#(a int32) int32 { return a*a + # }\n"), "") }},
	{"table", 100_000, func(n int) string { return program("var table = [...]int32{"+repeat(n, "#,\n")+"}", "a = table[a]") }},
	{"constants", 5000, func(n int) string {
		return program("const c0 = 1\n"+repeat(n, "const c@ = c# + 1\n"), fmt.Sprint("a += c", n))
	}},
	{"fields", 3000, func(n int) string {
		return program("type T struct {\n"+repeat(n, "f# int32\n")+"}", "var s T\n"+repeat(n, "s.f# = a; a *= a\n")+"u := s\n"+repeat(n, "a ^= u.f#\n"))
	}},
	{"nested calls", 190, func(n int) string {
		return program("func f0(x []int32, a int32) int32 { return a }\n"+repeat(n, "func f@(x []int32, a int32) int32 { return f#(x, x[a]) }\n"), fmt.Sprintf("a = f%d(x, a)", n))
	}},
	{"nested ifs", 200, nested("if a > # { a = x[i+#]", "y[i] = a }")},
	{"nested loops", 60, nested("for range a { a ^= x[i]", "}")},
	{"nested constant loops", 60, nested("for range 2 { a *= a", "}")},
	{"nested closures", 60, nested("func() { a *= a", "}()")},
	{"nested iterators", 20, func(n int) string {
		return program("func twice(yield func() bool) { for range 1000 { if !yield() { return } } }", repeat(n, "for range twice {\n")+"a++; if a == 9 { return }\n"+repeat(n, "}\n"))
	}},
	{"nested types", 200, func(n int) string {
		return program("type T0 struct{ v int32 }\n"+repeat(n, "type T@ struct{ T# }\n"), fmt.Sprintf("var s T%d; s.v = a; u := s; a += u.v", n))
	}},
}
