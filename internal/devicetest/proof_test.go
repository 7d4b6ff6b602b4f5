package devicetest

import (
	"math"
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
)

// The kernels here tempt the compiler to prove something that is not so.

func wrappedProduct(_ kernel.Thread, n int32, src, dst []int32) { dst[0] = src[n*65536] }

func wrappedCounter(_ kernel.Thread, first, end, step int, rounds []int) {
	for i := first; i < end; i += step {
		if rounds[0]++; rounds[0] == 9 {
			return
		}
	}
}

func wrappedDoubling(_ kernel.Thread, first, last int, rounds []int) {
	for i := first; i <= last; i *= 3 {
		if rounds[0]++; rounds[0] == 9 {
			return
		}
	}
}

func TestWrappingIsNotSmall(t *testing.T) {
	one := gander.Range(1)
	checkEach(t, "product", one, wrappedProduct, int32(65536), in([]int32{7}), out([]int32{7}))
	checkEach(t, "counter", one, wrappedCounter, 5, 6, math.MaxInt-2, out([]int{3}))
	checkEach(t, "doubling", one, wrappedDoubling, 1<<62+1, 1<<62+1, out([]int{2}))
}

func sumUntilPanic(_ kernel.Thread, last, stride int, src, dst []int) {
	sum := 0
	for i := 0; ; i++ {
		sum += src[i*stride]
		if i >= last {
			dst[0] = sum
			panic("the end")
		}
	}
}

func TestNoLoadPassesThePanicThatBoundsIt(t *testing.T) {
	const stride = 1 << 40
	each(t, func(t *testing.T, dev *gander.Device) {
		src, dst := zeros[int](t, dev, 1), zeros[int](t, dev, 1)
		must(t, gander.Launch(dev, gander.Range(1), sumUntilPanic, 0, stride, src, dst))
		if got := faultOf(t, dev.Sync()).message; got != "the end" {
			t.Errorf("got the panic %q", got)
		}
	})
}

func someLanesVote(t kernel.Thread, dst []uint32) {
	var live uint32
	if t.Lane() < 8 {
		live = t.Ballot(true)
	}
	dst[t.Index()] = live
}

func TestLanesThatFinishFirstAreNotLive(t *testing.T) {
	want := append(slices.Repeat([]uint32{0xff}, 8), make([]uint32, 24)...)
	checkEach(t, "ballot", gander.Range(32).Group(32), someLanesVote, out(want))
}

//gander:unchecked
func pastTheArguments(_ kernel.Thread, n int, places [40]int, dst []int) {
	if far := 100; n > far {
		dst[1000/places[far]] = 1
	}
	dst[0] = n
}

func TestCodeThatNeverRunsReadsNoArgument(t *testing.T) {
	checkEach(t, "past the end", gander.Range(1), pastTheArguments, 3, [40]int{}, out([]int{3}))
}

func abandon(_ kernel.Thread, dst []int) { dst[dst[0]-1] = 1 }

func divideFirst(_ kernel.Thread, src, dst []int) { dst[0] = 1 / (src[0] + 1) }

func copyFirst(_ kernel.Thread, src, dst []int) { dst[0] = src[0] }

func TestLaterLaunchesDoNotSpoilEarlierResults(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		one := gander.Range(1)
		spoiled, x, result := zeros[int](t, dev, 1), zeros[int](t, dev, 1), zeros[int](t, dev, 1)
		must(t, gander.Launch(dev, one, abandon, spoiled))
		expectPanic(t, dev.Sync())
		must(t, gander.Launch(dev, one, divideFirst, x, result))
		must(t, gander.Launch(dev, one, copyFirst, spoiled, x))
		expect(t, result, []int{1})
	})
}

// pairOf gives the places of a butterfly's pair in three spellings, which agree if gap is a power of two.
func pairOf(i, gap int) [3]int {
	return [3]int{2*i - i&(gap-1) + gap, 2*i - i%gap + gap, (i&^(gap-1))<<1 | i&(gap-1) + gap}
}

func readPairs(t kernel.Thread, gap int, a, b, c []int, dst [][3]int) {
	at := pairOf(t.Index(), gap)
	dst[t.Index()] = [3]int{a[at[0]], b[at[1]], c[at[2]]}
}

func TestButterfliesAreProvedOnlyInRange(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		for _, c := range [][2]int{{64, 8}, {61, 8}, {64, 6}} {
			n, gap := c[0], c[1]
			want := tabulate(n, func(i int) [3]int { return pairOf(i, gap) })
			var args [3]any
			places := func(k, short int) []int {
				return tabulate(slices.Max(mapped(want, func(at [3]int) int { return at[k] }))+1-short, func(i int) int { return i })
			}
			check(t, dev, gander.Range(n), readPairs, gap, in(places(0, 0)), in(places(1, 0)), in(places(2, 0)), out(want))
			for short := range args {
				for k := range args {
					args[k] = upload(t, dev, places(k, bit(k == short)))
				}
				must(t, gander.Launch(dev, gander.Range(n), readPairs, gap, args[0], args[1], args[2], zeros[[3]int](t, dev, n)))
				expectPanic(t, dev.Sync())
			}
		}
	})
}
