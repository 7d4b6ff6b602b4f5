package main

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/gander-gpu/gander/internal/bigmath"
)

// A part is one term of a constant that is written as a sum.
type part struct {
	name string
	bits uint
}

type constant struct {
	doc   string
	value number
	parts []part
}

func constants() []constant {
	ln2, ln10, pi := bigmath.Ln2(), bigmath.Ln10(), bigmath.Pi()
	const short = ", with a first part so short that its product with an exponent is exact"
	return []constant{
		{"log 2", ln2, []part{{"ln2", double}, {"ln2Rest", double}}},
		{"log 2" + short, ln2, []part{{"ln2Hi32", 16}, {"ln2Lo32", single}}},
		{"log 2" + short, ln2, []part{{"ln2Hi64", 42}, {"ln2Lo64", double}}},
		{"log₁₀ 2" + short, ln2.Div(ln10), []part{{"log10Of2Hi32", 16}, {"log10Of2Lo32", single}}},
		{"log₂ e", one.Div(ln2), []part{{"log2E", double}, {"log2ERest", double}}},
		{"log₁₀ e", one.Div(ln10), []part{{"log10E", double}, {"log10ERest", double}}},
		{"π/2", pi.Scale(-1), []part{{"halfPiHi32", single}, {"halfPiMid32", single}, {"halfPiLo32", single}}},
		{"π/2", pi.Scale(-1), []part{{"halfPiHi64", double}, {"halfPiMid64", double}, {"halfPiLo64", double}}},
		{"2/π", num(2).Div(pi), []part{{"twoOverPi", double}}},
		{"√π/2", bigmath.Sqrt(pi).Scale(-1), []part{{"halfRootPi", double}, {"halfRootPiRest", double}}},
		{"(log 2π - 1)/2", stirlingConstant(), []part{{"stirling", double}, {"stirlingRest", double}}},
	}
}

func stirlingConstant() number { return bigmath.Log(bigmath.Pi().Scale(1)).Sub(one).Scale(-1) }

func constantsSource() []byte {
	var b bytes.Buffer
	b.WriteString("// The constants of a group add up to the number above them.\nconst (")
	for _, c := range constants() {
		fmt.Fprintf(&b, "\n// %s\n", c.doc)
		rest := c.value
		for _, p := range c.parts {
			term := rest.Round(p.bits)
			fmt.Fprintf(&b, "%s = %x\n", p.name, term.Float64())
			rest = rest.Sub(term)
		}
	}
	b.WriteString(")\n\n")

	const words = 32
	b.WriteString("// twoOverPiBits is 2/π in base 2^64, starting with its integer part.\n")
	fmt.Fprintf(&b, "var twoOverPiBits = [%d]uint64{\n", words)
	digits := num(2).Div(bigmath.WidePi()).Scale(64 * (words - 1)).Int().FillBytes(make([]byte, 8*words))
	for line := range slices.Chunk(digits, 32) {
		fmt.Fprintf(&b, "%#x, %#x, %#x, %#x,\n", line[:8], line[8:16], line[16:24], line[24:])
	}
	b.WriteString("}\n")
	return b.Bytes()
}
