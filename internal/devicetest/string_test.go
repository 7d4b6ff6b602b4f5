package devicetest

import "testing"

const digits = "0123456789abcdef"

func word(i int) string {
	return [...]string{"", "go", "goose", "gander", "gänse", "\xff€\xe2\x82", "g" + "o"}[i]
}

func TestStrings(t *testing.T) {
	words := span(0, 7)
	agree(t, "indexing a constant", span(0, 256), func(x int) [2]byte {
		return [...]byte{digits[x>>4], digits[x%len(digits)]}
	})
	agree(t, "slicing", words, func(i int) (h trace) {
		for s := word(i); s != ""; s = s[1:] {
			h.note(len(s) + int(s[0]) + int(s[:len(s)/2+1][len(s)/2]))
		}
		return h
	})
	agree(t, "comparison", square(words), func(p pair[int, int]) [5]bool {
		a, b := word(p.a), word(p.b)
		return [...]bool{a == b, a != "go", a < b, a >= b, min(a, b) == a}
	})
	agree(t, "switch", words, func(i int) int {
		switch word(i) {
		case "go", "gander":
			return 1
		case "":
			return 2
		}
		return 3
	})
	agree(t, "range decodes runes", words, func(i int) (h trace) {
		for at, r := range word(i) {
			h.note(at)
			h.note(int(r))
		}
		return h
	})
	agree(t, "copy to bytes", words, func(i int) (r pair[[5]byte, int]) {
		r.b = copy(r.a[:], word(i))
		return r
	})
}
