package num

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Parse returns the small float nearest to the number in text, rounded once. The syntax is that of
// [strconv.ParseFloat], and as there, an error wraps [strconv.ErrSyntax] or [strconv.ErrRange]. With
// the latter the result is what overflow gives: Inf, or NaN in a format that has none.
func Parse[T SmallFloat](text string) (T, error) {
	wide, err := strconv.ParseFloat(text, 64)
	err = errors.Unwrap(err)
	x := Convert[T](breakFalseTie(wide, text))
	if x.IsInf() && !math.IsInf(wide, 0) || x.IsNaN() && !math.IsNaN(wide) {
		err = strconv.ErrRange
	}
	if err != nil {
		return x, fmt.Errorf("parsing %q as %T: %w", text, x, err)
	}
	return x, nil
}

// breakFalseTie moves wide, the float64 nearest to text, one step towards the exact number if wide
// could lie halfway between two small floats.
func breakFalseTie(wide float64, text string) float64 {
	if wide == 0 || math.IsInf(wide, 0) || float64(float32(wide)) != wide {
		return wide
	}
	if exact, ok := new(big.Rat).SetString(text); ok {
		if side := exact.Cmp(new(big.Rat).SetFloat64(wide)); side != 0 {
			return math.Nextafter(wide, math.Inf(side))
		}
	}
	return wide
}

// shortestDecimal returns the number with the fewest digits that parses back to x.
func shortestDecimal[T SmallFloat](x T) float64 {
	if x.IsNaN() || x.IsInf() {
		return x.Float64()
	}
	magnitude := Abs(x)
	for places := 0; ; places++ {
		significand, exponent, _ := strings.Cut(strconv.FormatFloat(magnitude.Float64(), 'e', places, 64), "e")
		nearest, _ := strconv.Atoi(strings.Replace(significand, ".", "", 1))
		power, _ := strconv.Atoi(exponent)
		// A power of two has more room above than below, so the next decimal up may do instead.
		for _, digits := range [...]int{nearest, nearest + 1} {
			text := strconv.Itoa(digits) + "e" + strconv.Itoa(power-places)
			wide, _ := strconv.ParseFloat(text, 64)
			if Equal(Convert[T](breakFalseTie(wide, text)), magnitude) {
				return math.Copysign(wide, x.Float64())
			}
		}
	}
}

func smallString[T SmallFloat](x T) string {
	return strconv.FormatFloat(shortestDecimal(x), 'g', -1, 64)
}

func formatSmall[T SmallFloat](state fmt.State, verb rune, x T) {
	var operand any = x.Float64()
	_, precise := state.Precision()
	switch {
	case verb == 's' || verb == 'q':
		operand = x.String()
	case !precise && (verb == 'v' || verb == 'g' || verb == 'G'):
		operand = shortestDecimal(x)
	}
	_, _ = fmt.Fprintf(state, fmt.FormatString(state, verb), operand) // a State reports no errors
}

func unmarshalSmall[T SmallFloat](x *T, text []byte) error {
	parsed, err := Parse[T](string(text))
	if err == nil {
		*x = parsed
	}
	return err
}
