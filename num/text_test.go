package num_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"testing"

	"github.com/gander-gpu/gander/num"
)

func TestSmallString(t *testing.T) { eachSmallType(t, smallTests.testString) }

func (s smallType[T]) testString(t *testing.T) {
	for code, x := range s.all {
		if code > len(s.all)/2 && code%61 != 0 {
			continue // a sample is enough to check the sign
		}
		text, v := x.String(), s.value(code)
		wide, err := strconv.ParseFloat(text, 64)
		back, parseErr := num.Parse[T](text)
		if err != nil || parseErr != nil || !identical(s.round(wide, big.Exact), v) || !identical(back.Float64(), v) {
			t.Fatalf("%v prints as %q, which parses as %v (%v)", v, text, back.Float64(), parseErr)
		}
		// If any decimal with fewer digits gave x, one of the two around the printed one would.
		significand, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(wide), 'e', -1, 64), "e")
		if digits := strings.Replace(significand, ".", "", 1); exponent != "" && len(digits) > 1 {
			below, _ := strconv.Atoi(digits[:len(digits)-1])
			power, _ := strconv.Atoi(exponent)
			for _, n := range []int{below, below + 1} {
				shorter, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", n, power-len(digits)+2), 64)
				if s.round(shorter, big.Exact) == math.Abs(v) {
					t.Fatalf("%v prints as %q, but %v would do", v, text, shorter)
				}
			}
		}
	}
}

func TestSmallParse(t *testing.T) { eachSmallType(t, smallTests.testParse) }

// testParse tries decimals at ties, and so near them that float64 cannot tell the difference.
func (s smallType[T]) testParse(t *testing.T) {
	for i, edge := range s.boundaries() {
		if edge == 0 || edge != edge || math.Abs(edge) > 1e39 || math.Abs(edge) < 1e-50 || s.width == 16 && i%23 != 0 {
			continue
		}
		for _, side := range []big.Accuracy{big.Below, big.Exact, big.Above} {
			exact := new(big.Float).SetPrec(200).SetFloat64(edge)
			text := exact.Sub(exact, big.NewFloat(float64(side)*math.Abs(edge)*0x1p-70)).Text('e', 120)
			want := s.round(edge, side)
			got, err := num.Parse[T](text)
			if !identical(got.Float64(), want) || errors.Is(err, strconv.ErrRange) == (math.Abs(want) <= s.largest()) {
				t.Fatalf("Parse(%s) = %v, %v; want %v", text, got.Float64(), err, want)
			}
		}
	}
}

func TestParseSyntax(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"0x1.8p1", "3 <nil>"},
		{"0x1.1000000000000000001p0", "1.1 <nil>"},
		{"-1e-999", "-0 <nil>"},
		{"nan", "NaN <nil>"},
		{"inf", `NaN parsing "inf" as num.Float8E4M3FN: value out of range`},
		{"1e999", `NaN parsing "1e999" as num.Float8E4M3FN: value out of range`},
		{"", `0 parsing "" as num.Float8E4M3FN: invalid syntax`},
		{"1/2", `0 parsing "1/2" as num.Float8E4M3FN: invalid syntax`},
	} {
		if got := fmt.Sprint(num.Parse[num.Float8E4M3FN](c.text)); got != c.want {
			t.Errorf("Parse(%q) gives %s, want %s", c.text, got, c.want)
		}
	}
}

func TestSmallFormat(t *testing.T) {
	x := num.Convert[num.Float16](0.1)
	for format, want := range map[string]string{
		"%v": "0.1", "%+v": "0.1", "%+g": "+0.1", "%6v": "   0.1", "%-5s|": "0.1  |", "%q": `"0.1"`,
		"%f": "0.099976", "%.8g": "0.099975586", "%.2e": "1.00e-01", "%x": "0x1.998p-04",
	} {
		if got := fmt.Sprintf(format, x); got != want {
			t.Errorf("%s gives %q, want %q", format, got, want)
		}
	}
}

func TestSmallJSON(t *testing.T) {
	const text = `["0.1","-Inf","NaN","-0"]`
	var xs []num.BFloat16
	if err := json.Unmarshal([]byte(text), &xs); err != nil {
		t.Fatal(err)
	}
	if got, err := json.Marshal(xs); err != nil || string(got) != text {
		t.Errorf("got %s, %v; want %s", got, err, text)
	}
	if err := xs[0].UnmarshalText([]byte("1e39")); !errors.Is(err, strconv.ErrRange) || xs[0].String() != "0.1" {
		t.Errorf("overflow gives %v and leaves %v", err, xs[0])
	}
}
