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
