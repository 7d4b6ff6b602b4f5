package arraytext

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// Words prints each element of a slice by a format of package fmt, and pads them to one width. With the format
// %v, floats and the parts of complex numbers share one notation, and have their points in line.
func Words(format string, elements reflect.Value) []string {
	words := make([]string, elements.Len())
	var reals, imaginaries []float
	for i := range words {
		v := elements.Index(i)
		x := v.Interface()
		small, isSmall := x.(interface{ Float64() float64 })
		switch words[i] = fmt.Sprintf(format, x); {
		case format != "%v":
		case v.CanFloat():
			reals = append(reals, floatOf(v.Float(), v.Type().Bits()))
		case v.CanComplex():
			reals = append(reals, floatOf(real(v.Complex()), v.Type().Bits()/2))
			imaginaries = append(imaginaries, floatOf(imag(v.Complex()), v.Type().Bits()/2))
		case isSmall:
			if shortest, err := strconv.ParseFloat(words[i], 64); err == nil {
				reals = append(reals, float{small.Float64(), shortest, 1e3})
			}
		}
	}
	if len(reals) == len(words) {
		words = floatWords(reals, "", "")
	}
	for i, word := range floatWords(imaginaries, "+", "j") {
		words[i] += word
	}
	return padLeft(words)
}

type float struct {
	exact    float64
	shortest float64 // the decimal with the fewest digits that stands for it in its own type
	large    float64 // from here on, its type has too few digits to do without an exponent
}

func floatOf(x float64, bits int) float {
	shortest, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', -1, bits), 64)
	if bits == 32 {
		return float{x, shortest, 1e6}
	}
	return float{x, shortest, 1e8}
}

func (x float) finite() bool { return !math.IsNaN(x.exact) && !math.IsInf(x.exact, 0) }

const maxPlaces = 8

// digits gives what is before the point, after it, and in the exponent. Places of -1 mean as many as
// tell the number from its neighbours, up to maxPlaces.
func (x float) digits(notation byte, places int) (whole, fraction, exponent string) {
	value := x.exact
	if places < 0 {
		value = x.shortest
	}
	text, exponent, _ := strings.Cut(strconv.FormatFloat(value, notation, places, 64), "e")
	whole, fraction, _ = strings.Cut(text, ".")
	if len(fraction) > maxPlaces {
		whole, fraction, exponent = x.digits(notation, maxPlaces)
		fraction = strings.TrimRight(fraction, "0")
	}
	return whole, fraction, exponent
}

// notationOf uses exponents if the magnitudes are large, small or far apart.
func notationOf(xs []float) byte {
	least, most := math.Inf(1), 0.0
	for _, x := range xs {
		if x.finite() && x.exact != 0 {
			least, most = min(least, math.Abs(x.shortest)), max(most, math.Abs(x.shortest))
		}
	}
	if most > 0 && (most >= xs[0].large || least < 1e-4 || most/least > 1e3) {
		return 'e'
	}
	return 'f'
}

// floatWords puts plus before each number that has no sign, and suffix right after its digits.
func floatWords(xs []float, plus, suffix string) []string {
	notation, places, exponentWidth := notationOf(xs), 0, 0
	for _, x := range xs {
		if x.finite() {
			_, fraction, exponent := x.digits(notation, -1)
			places, exponentWidth = max(places, len(fraction)), max(exponentWidth, len(exponent))
		}
	}
	words := make([]string, len(xs))
	for i, x := range xs {
		word, padding := "", 0
		switch {
		case !x.finite():
			word = strings.ToLower(strings.TrimPrefix(fmt.Sprint(x.exact), "+"))
		case notation == 'e':
			whole, fraction, exponent := x.digits(notation, places)
			word = whole + "." + fraction + "e" + exponent[:1] + strings.Repeat("0", max(exponentWidth-len(exponent), 0)) + exponent[1:]
		default:
			whole, fraction, _ := x.digits(notation, -1)
			word, padding = whole+"."+fraction, places-len(fraction)
		}
		if word[0] != '-' {
			word = plus + word
		}
		words[i] = word + suffix + strings.Repeat(" ", padding)
	}
	return padLeft(words)
}

func padLeft(words []string) []string {
	width := 0
	for _, word := range words {
		width = max(width, len(word))
	}
	for i, word := range words {
		words[i] = strings.Repeat(" ", width-len(word)) + word
	}
	return words
}
