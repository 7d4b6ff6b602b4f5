package kernelgen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Kernel is a random kernel with the types and functions that it declares.
type Kernel struct {
	Seed uint64
	// Name is the kernel function's name. Every name that the source declares at the top level
	// starts with it, so kernels of different names can share a package.
	Name string
	// MayPanic says that the kernel was given an operation that can panic.
	MayPanic bool

	lines  []line
	inputs *inputs
}

// A line is one line of source, without indentation. An empty one is left out.
type line struct {
	text string
	// span, if not 0, says that this many lines, starting here, can go without harm to anything
	// that the package promises, as long as the rest still compiles.
	span int
	// observes names the variable that the line exists to use, if any.
	observes string
}

// Generate returns the kernel of a seed.
func Generate(seed uint64) *Kernel {
	g := newGenerator(seed)
	g.kernel()
	return &Kernel{Seed: seed, Name: g.name, MayPanic: g.mayPanic, lines: append(g.decls, g.lines...), inputs: &g.inputs}
}

// Module is the path of Gander's module.
const Module = "github.com/gander-gpu/gander"

var imports = []struct{ name, path string }{
	{"cmp", "cmp"},
	{"math", "math"},
	{"bits", "math/bits"},
	{"lib", Module + "/internal/kernelgen/lib"},
	{"kernel", Module + "/kernel"},
}

// Source returns the kernel as a Go file of package kernels.
func (k *Kernel) Source() string {
	var body strings.Builder
	depth := 0
	for _, l := range k.lines {
		if l.text == "" {
			continue
		}
		if l.text[0] == '}' {
			depth--
		} else if depth == 0 {
			body.WriteByte('\n')
		}
		indent := depth
		if strings.HasSuffix(l.text, ":") {
			indent--
		}
		fmt.Fprintf(&body, "%s%s\n", strings.Repeat("\t", indent), l.text)
		if strings.HasSuffix(l.text, "{") {
			depth++
		}
	}
	var head strings.Builder
	head.WriteString("package kernels\n\nimport (\n")
	for _, imp := range imports {
		if strings.Contains(body.String(), imp.name+".") {
			fmt.Fprintf(&head, "\t%q\n", imp.path)
		}
	}
	return head.String() + ")\n" + body.String()
}

// Parts returns the positions of the statements and declarations that Without can remove.
func (k *Kernel) Parts() []int {
	var parts []int
	for i, l := range k.lines {
		if l.span > 0 && l.text != "_ = "+l.observes &&
			slices.ContainsFunc(k.lines[i:i+l.span], func(l line) bool { return l.text != "" }) {
			parts = append(parts, i)
		}
	}
	return parts
}

// Without returns a kernel of another name that lacks the given parts and takes the same arguments.
// It does not compile if what a part declares is still needed.
func (k *Kernel) Without(name string, parts ...int) *Kernel {
	lines := slices.Clone(k.lines)
	for _, i := range parts {
		if v := lines[i].observes; v != "" {
			lines[i].text = "_ = " + v
		} else {
			clear(lines[i : i+k.lines[i].span])
		}
	}
	for i, l := range lines {
		lines[i].text = strings.ReplaceAll(l.text, k.Name, name)
		if l.observes != "" && !mentions(lines[:i], l.observes) {
			lines[i] = line{}
		}
	}
	dropUnusedLabels(lines)
	return &Kernel{Seed: k.Seed, Name: name, MayPanic: k.MayPanic, lines: lines, inputs: k.inputs}
}

func mentions(lines []line, name string) bool {
	word := regexp.MustCompile(`\b` + name + `\b`)
	return slices.ContainsFunc(lines, func(l line) bool { return word.MatchString(l.text) })
}

var labelLine = regexp.MustCompile(`^L\d+:$`)

// dropUnusedLabels removes the labels that nothing jumps to, which Go rejects.
func dropUnusedLabels(lines []line) {
	for i, label := range lines {
		if !labelLine.MatchString(label.text) {
			continue
		}
		use := " " + strings.TrimSuffix(label.text, ":")
		if !slices.ContainsFunc(lines, func(l line) bool { return strings.HasSuffix(l.text, use) }) {
			lines[i].text = ""
		}
	}
}
