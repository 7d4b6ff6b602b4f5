package main

import (
	"bytes"
	"fmt"
	"log"
	"math"
	"slices"
)

// A polynomial describes one generated function.
type polynomial struct {
	name   string
	doc    string // what it approximates, in terms of x
	bits   uint   // single or double
	terms  int
	paired int // how many of the lowest coefficients, and their Horner steps, are pairs
	lo, hi float64
	target target
}

const (
	// A polynomial of splitFrom terms or more is evaluated as two interleaved
	// chains, which halves its latency.
	splitFrom = 11

	// The lowest plainSteps terms always take plain Horner steps, which round least.
	plainSteps = 3
)

// print fits p and writes it as straight-line code.
func (p polynomial) print(w *bytes.Buffer) {
	bits := slices.Repeat([]uint{p.bits}, p.terms)
	for i := range p.paired {
		bits[i] = 2 * double
	}
	nodes := sample(p.target, p.lo, p.hi)
	c := fit(nodes, bits)

	fmt.Fprintf(w, "// %s approximates %s on [%.4g, %.4g].\n", p.name, p.doc, p.lo, p.hi)
	fmt.Fprintf(w, "// Its weighted error is 2^%.1f.\n", math.Log2(worstMiss(nodes, c)))
	if p.paired == 0 {
		fmt.Fprintf(w, "func %s(x float%d) float%[2]d {\n", p.name, p.width())
		p.printChain(w, "x", c)
		fmt.Fprint(w, "return p\n}\n\n")
		return
	}
	fmt.Fprintf(w, "func %s(x pair) pair {\n", p.name)
	p.printChain(w, "x.hi", c[p.paired:])
	fmt.Fprint(w, "s := pair{p, 0}\n")
	for i := p.paired - 1; i >= 0; i-- {
		p.checkDominant(nodes, c[i:])
		hi := c[i].Round(double)
		fmt.Fprintf(w, "s = s.horner(x, pair{%x, %x})\n", hi.Float64(), c[i].Sub(hi).Float64())
	}
	fmt.Fprint(w, "return s\n}\n\n")
}

func (p polynomial) width() int {
	if p.bits == single {
		return 32
	}
	return 64
}

// printChain writes statements that leave the value of c at x in the variable p.
func (p polynomial) printChain(w *bytes.Buffer, x string, c []number) {
	start := func(v, x string, a, b number) {
		fmt.Fprintf(w, "%s := fma%d(%x, %s, %x)\n", v, p.width(), a.Float64(), x, b.Float64())
	}
	step := func(v, x string, c number) {
		fmt.Fprintf(w, "%s = fma%d(%[1]s, %[3]s, %[4]x)\n", v, p.width(), x, c.Float64())
	}
	top := len(c) - 1
	next := top - 2
	if len(c) < splitFrom {
		start("p", x, c[top], c[top-1])
	} else {
		chain := func(i int) string { return [...]string{"p", "q"}[(i-plainSteps)%2] }
		fmt.Fprintf(w, "z := %s * %[1]s\n", x)
		start(chain(top), "z", c[top], c[top-2])
		start(chain(top-1), "z", c[top-1], c[top-3])
		for next = top - 4; next >= plainSteps; next-- {
			step(chain(next), "z", c[next])
		}
		fmt.Fprintf(w, "p = fma%d(q, %s, p)\n", p.width(), x)
	}
	for ; next >= 0; next-- {
		step("p", x, c[next])
	}
}

// checkDominant enforces what pair.horner needs: the value of c stays within a
// factor of two of its constant term.
func (p polynomial) checkDominant(nodes []node, c []number) {
	for _, n := range nodes {
		if ratio := evaluate(c, n.x).Div(c[0]).Float64(); ratio < 0.5 || ratio > 2 {
			log.Fatalf("%s: a paired step is inexact at %g; narrow the interval", p.name, n.x.Float64())
		}
	}
}
