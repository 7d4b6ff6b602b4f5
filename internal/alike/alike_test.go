package alike

import (
	"math"
	"reflect"
	"testing"

	"github.com/gander-gpu/gander/num"
)

func TestCompare(t *testing.T) {
	type pair struct {
		N int8
		Z [1]complex64
	}
	nan, half := math.NaN(), num.Float16FromBits
	for name, c := range map[string]struct {
		got, want any
		leeway    Leeway
		found     Difference
	}{
		"NaNs":         {got: []float64{nan}, want: []float64{-nan}},
		"small NaNs":   {got: []num.Float16{half(0x7E00)}, want: []num.Float16{half(0xFE01)}},
		"equal texts":  {got: []string{string([]byte("ab"))}, want: []string{"ab"}},
		"other texts":  {got: []string{"ab"}, want: []string{"ac"}, found: Difference{Count: 1, Got: `"ab"`, Want: `"ac"`}},
		"tolerated":    {got: []float32{1, 8}, want: []float32{2, 8}, leeway: Leeway{Tolerance: 0.125}},
		"unwanted NaN": {got: []float64{1}, want: []float64{nan}, leeway: Leeway{Finite: true}},
		"zeros": {got: []float32{1, 0, 0}, want: []float32{1, float32(math.Copysign(0, -1)), 2},
			found: Difference{Count: 2, First: 1, Got: "0 (0x00000000)", Want: "-0 (0x80000000)"}},
		"field": {got: []pair{{1, [1]complex64{1i}}}, want: []pair{{1, [1]complex64{2i}}}, leeway: Leeway{Tolerance: 0.25},
			found: Difference{Count: 1, Field: "Z[0].imag", Slack: 0.5, Got: "1 (0x3f800000)", Want: "2 (0x40000000)"}},
	} {
		if d := Compare(reflect.ValueOf(c.got), reflect.ValueOf(c.want), c.leeway); d != c.found {
			t.Errorf("%s: got %+v, want %+v", name, d, c.found)
		}
	}
}
