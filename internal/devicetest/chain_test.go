package devicetest

import (
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/kernel"
)

// manyElses has a chain that is too long to be lowered as nested ifs.
func manyElses(n int) (total int) {
	for range 3 {
		if n++; n == 1 {
			total += 3
		} else if n == 2 {
			continue
		} else if n == 3 {
			break
		} else if half := n / 2; half == 2 {
			total += half
		} else if n == 6 {
			return -total
		} else if n == 7 {
			total *= 2
		} else if n == 8 {
			total -= half
		} else if n == 9 {
			total ^= 5
		} else if n == 10 {
			n += 4
		} else if n == 11 {
			total += 11
		} else if n == 12 {
			total += 12
		} else if total++; n == 13 {
			total += 13
		} else if n == 14 {
			total += 14
		} else if n == 15 {
			total += 15
		} else if n == 16 {
			total += 16
		} else if n == 17 {
			total += 17
		} else if n == 18 {
			total += 18
		} else {
			total += 100 * half
		}
		total *= 3
	}
	return total
}

// gotosInTurn has labels that are lowered apart, though each marks a statement that names the next.
func gotosInTurn(n int) int {
	if n%2 == 0 {
		goto first
	}
	n += 7
first:
	if n%3 == 0 {
		goto second
	}
	n *= 5
second:
	if n++; n%4 != 0 {
		goto second
	}
	if n%8 == 0 {
		goto third
	}
	n += 100
third:
	twice := 2 * n
	return twice + n
}

func TestLongChains(t *testing.T) {
	const n = 40
	want := make([]int, n)
	for i := range want {
		want[i] = manyElses(i)<<16 + gotosInTurn(i)
	}
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		out := array.Zeros[int](dev, n)
		err := gander.Launch(dev, gander.Range(n), func(t kernel.Thread, out []int) {
			out[t.Index()] = manyElses(t.Index())<<16 + gotosInTurn(t.Index())
		}, out)
		if got, _ := out.Read(); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v and %v, want %v", err, got, want)
		}
	})
}
