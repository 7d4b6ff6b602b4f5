package trial

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gander-gpu/gander/internal/alike"
)

// A Comparison holds the names of two outcomes, and how far their floats may be apart.
type Comparison struct {
	Got, Want string
	alike.Leeway
}

// Differ describes the first difference between two outcomes. Any NaN equals any NaN, and padding does not count.
func (c Comparison) Differ(got, want Outcome) Verdict {
	switch {
	case got.Err != nil:
		return verdict(Failed, "%s: %v", c.Got, got.Err)
	case !samePanic(got.Panic, want.Panic):
		return verdict(WrongPanic, "%s panics differently from %s:%s", c.Got, c.Want, c.pair(describePanic(got.Panic), describePanic(want.Panic)))
	}
	for i, w := range want.Arrays {
		if g := got.Arrays[i]; !slices.Equal(g.Shape, w.Shape) {
			return verdict(WrongValue, "%s differs from %s in the shape of %s:%s", c.Got, c.Want, w.Name, c.pair(fmt.Sprint(g.Shape), fmt.Sprint(w.Shape)))
		} else if text := c.arrays(g, w); text != "" {
			return Verdict{WrongValue, text}
		}
	}
	if got.Printed != want.Printed && c.Exact() {
		g, w, i := strings.SplitAfter(got.Printed, "\n"), strings.SplitAfter(want.Printed, "\n"), 0
		for g[i] == w[i] {
			i++
		}
		return verdict(WrongText, "%s prints differently from %s, first in line %d:%s", c.Got, c.Want, i+1, c.pair(fmt.Sprintf("%q", g[i]), fmt.Sprintf("%q", w[i])))
	}
	return Verdict{}
}

func (c Comparison) pair(got, want string) string {
	width := 1 + max(len(c.Got), len(c.Want))
	return fmt.Sprintf("\n    %-*s %s\n    %-*s %s", width, c.Got+":", got, width, c.Want+":", want)
}

func (c Comparison) arrays(got, want Array) string {
	d := alike.Compare(got.Data, want.Data, c.Leeway)
	if d.Count == 0 {
		return ""
	}
	where := fmt.Sprint("index ", d.First)
	if len(want.Shape) > 1 {
		where += fmt.Sprint(", which is ", coordinates(d.First, want.Shape), " of ", want.Shape)
	}
	if d.Field != "" {
		where += ", in " + d.Field
	}
	if d.Slack > 0 {
		where += fmt.Sprintf(", by more than %.3g", d.Slack)
	}
	return fmt.Sprintf("%s differs from %s in %d of %d elements of %s, first at %s:%s",
		c.Got, c.Want, d.Count, want.Data.Len(), want.Name, where, c.pair(d.Got, d.Want))
}

func coordinates(i int, shape []int) []int {
	at := make([]int, len(shape))
	for axis, n := range slices.Backward(shape) {
		at[axis], i = i%n, i/n
	}
	return at
}
