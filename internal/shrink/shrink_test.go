package shrink

import (
	"slices"
	"testing"
)

func TestInBulk(t *testing.T) {
	for _, c := range []struct {
		name  string
		fails func(cut []int) bool
		want  []int
	}{
		{"all can go", func([]int) bool { return true }, []int{0, 1, 2, 3, 4}},
		{"none can", func([]int) bool { return false }, nil},
		{"one is needed", func(cut []int) bool { return !slices.Contains(cut, 2) }, []int{0, 1, 3, 4}},
		{"either of the first two is", func(cut []int) bool { return !slices.Contains(cut, 0) || !slices.Contains(cut, 1) }, []int{1, 2, 3, 4}},
		{"no two can go", func(cut []int) bool { return len(cut) == 1 }, []int{0}},
	} {
		got, err := InBulk([]int{0, 1, 2, 3, 4}, func(sets [][]int) (verdicts []bool, _ error) {
			for _, set := range sets {
				verdicts = append(verdicts, c.fails(set))
			}
			return verdicts, nil
		})
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v; want %v", c.name, got, err, c.want)
		}
	}
}

func TestHalves(t *testing.T) {
	left, tries := 1000, 0
	Halves(1000, 1, func(from, to int) bool {
		if tries++; from <= 617 && 617 < to {
			return false
		}
		left -= to - from
		return true
	})
	if left != 1 || tries > 21 {
		t.Errorf("%d are left after %d tries", left, tries)
	}
}

func TestLower(t *testing.T) {
	for _, want := range []int{1, 2, 37, 99, 100} {
		if got := Lower(1, 100, func(n int) bool { return n >= want }); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}
