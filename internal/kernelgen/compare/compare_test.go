package compare

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/kernelgen"
	"github.com/gander-gpu/gander/internal/kernelgen/lib"
)

func TestEveryElementTypeUploads(t *testing.T) {
	for _, typ := range kernelgen.ElementTypes() {
		if uploaders[typ] == nil {
			t.Errorf("no uploader for %v", typ)
		}
	}
}

func TestDifferences(t *testing.T) {
	holding := func(data any) outcome { return outcome{arrays: []any{nil, data}} }
	panicking := func(p gander.PanicError) outcome { return outcome{panic: &p} }
	nan, negativeZero := math.NaN(), math.Copysign(0, -1)
	for _, c := range []struct {
		name      string
		got, want outcome
		kind      string
	}{
		{"equal", holding([]int8{1, 2}), holding([]int8{1, 2}), ""},
		{"two NaNs", holding([]float64{nan}), holding([]float64{-nan}), ""},
		{"last element", holding([]int8{1, 2}), holding([]int8{1, 3}), "value"},
		{"sign of zero", holding([]float64{0}), holding([]float64{negativeZero}), "value"},
		{"beside a NaN", holding([]complex128{complex(nan, 1)}), holding([]complex128{complex(nan, 2)}), "value"},
		{"nested", holding([]lib.Body{{Hits: [3]uint16{2: 1}}}), holding([]lib.Body{{}}), "value"},
		{"same panic", panicking(gander.PanicError{Line: 3}), panicking(gander.PanicError{Line: 3}), ""},
		{"line", panicking(gander.PanicError{Line: 3}), panicking(gander.PanicError{Line: 4}), "panic"},
		{"item", panicking(gander.PanicError{Item: 1}), panicking(gander.PanicError{}), "panic"},
		{"message", panicking(gander.PanicError{Message: "a"}), panicking(gander.PanicError{}), "panic"},
		{"missed panic", holding([]int{0}), panicking(gander.PanicError{}), "panic"},
		{"false panic", panicking(gander.PanicError{}), holding([]int{0}), "panic"},
		{"refusal", outcome{err: errors.New("no\nway")}, holding([]int{0}), "error"},
	} {
		line := c.got.differsFrom(c.want)
		if kind, _, _ := strings.Cut(line, ":"); kind != c.kind || strings.Contains(line, "\n") {
			t.Errorf("%s: got %q, want one line of kind %q", c.name, line, c.kind)
		}
	}
}
