package cmp

import (
	"cmp"
	"math"
	"testing"
)

func TestAgainstGo(t *testing.T) {
	check(t, math.NaN(), math.Inf(-1), -1, math.Copysign(0, -1), 0, 2)
	check(t, math.MinInt, -1, 0, 1)
	check(t, "", "a", "ab", "b")
}

func check[T cmp.Ordered](t *testing.T, values ...T) {
	for _, x := range values {
		for _, y := range values {
			if Less(x, y) != cmp.Less(x, y) || Compare(x, y) != cmp.Compare(x, y) || cmp.Compare(Or(x, y), cmp.Or(x, y)) != 0 {
				t.Errorf("of %v and %v: Less is %v, Compare %d and Or %v", x, y, Less(x, y), Compare(x, y), Or(x, y))
			}
		}
	}
}
