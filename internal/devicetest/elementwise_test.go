package devicetest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// At these sizes a device may give one thread several items and move them with wide accesses. Nothing
// of that may show.
const manyItems = 1<<18 + 13

func gather[T any](t kernel.Thread, src []T, places []int, dst []T) {
	dst[t.Index()] = src[places[t.Index()]]
}

func accumulate[T any](t kernel.Thread, f func(a, b T) T, x, y []T) {
	i := t.Index()
	y[i] = f(x[i], y[i]) // accumulates
}

// testAccumulate leaves elements past the range, which must keep their values.
func testAccumulate[T any](t *testing.T, n int, f func(a, b T) T) {
	x, y := noise[T](1, n), noise[T](2, n+19)
	want := slices.Clone(y)
	for i := range n {
		want[i] = f(x[i], y[i])
	}
	checkEach(t, fmt.Sprint(nameOf[T](), " ", n), gander.Range(n), accumulate[T], f, in(x), inout(y, want))
}

func TestElementwise(t *testing.T) {
	testAccumulate(t, 1<<20+7, plus[uint8])
	testAccumulate(t, 1<<18, plus[uint8])
	testAccumulate(t, 1<<19-1, plus[int16])
	testAccumulate(t, manyItems, num.BFloat16.Add)
	testAccumulate(t, 1<<19+1, plus[float32])
	testAccumulate(t, manyItems, plus[int64])
	testAccumulate(t, manyItems, func(a, b complex128) complex128 { return a - b })
	testAccumulate(t, manyItems, func(a, b [3]uint8) [3]uint8 { return [...]uint8{a[2], b[0], a[1] + b[1]} })
}

func widenOdd(t kernel.Thread, offset int, src []uint8, dst []int64) {
	i := t.Index()
	if v := src[i+offset]; v%2 == 1 {
		dst[offset:][i] = int64(v) + int64(t.Local())<<8 + int64(t.Group())<<32
	}
}

func TestElementwiseAtAnyAlignment(t *testing.T) {
	src := noise[uint8](3, manyItems+3)
	for _, offset := range []int{0, 3} {
		before := slices.Repeat([]int64{-1}, len(src))
		want := slices.Clone(before)
		for i, v := range src[offset:][:manyItems] {
			if v%2 == 1 {
				want[offset+i] = int64(v) + int64(i%256)<<8 + int64(i/256)<<32
			}
		}
		checkEach(t, fmt.Sprint(offset), gander.Range(manyItems), widenOdd, offset, in(src), inout(before, want))
	}
}

// interleave is right only if each access happens in program order, when a and b are one array.
func interleave(t kernel.Thread, a, b []int32) {
	i := t.Index()
	a[i]++
	b[i] *= 3
	a[i] += b[i]
}

func TestSameArrayTwice(t *testing.T) {
	for _, n := range []int{100, manyItems} {
		data := noise[int32](4, n)
		each(t, func(t *testing.T, dev *gander.Device) {
			x := upload(t, dev, data)
			check(t, dev, gander.Range(n), interleave, inout(data, mapped(data, func(v int32) int32 { return v + 1 + 3*v })), x)
			expect(t, x, mapped(data, func(v int32) int32 { return 3 * v }))
			launch(t, dev, gander.Range(n), interleave, x, x)
			expect(t, x, mapped(data, func(v int32) int32 { return (3*v + 1) * 6 }))
		})
	}
}

func divideAll(t kernel.Thread, x, y []int32) {
	i := t.Index()
	y[i] = 100 / x[i] // divides
}

func TestPanicAmongManyItems(t *testing.T) {
	const file = "elementwise_test.go"
	each(t, func(t *testing.T, dev *gander.Device) {
		// Item 100002 fails at an earlier check than item 100001, and is not the lowest.
		x := slices.Repeat([]int32{1}, manyItems)
		x[100001], x[200000] = 0, 0
		must(t, gander.Launch(dev, gander.Range(manyItems), divideAll, upload(t, dev, x[:100002]), zeros[int32](t, dev, manyItems)))
		expectFault(t, dev.Sync(), fault{file, lineOf(t, file, "divides"), 100001, "runtime error: integer divide by zero"})

		must(t, gander.Launch(dev, gander.Range(manyItems), divideAll, upload(t, dev, x), zeros[int32](t, dev, manyItems)))
		expectFault(t, dev.Sync(), fault{file, lineOf(t, file, "divides"), 100001, "runtime error: integer divide by zero"})

		for _, n := range []int{manyItems - 1, 131077} {
			short, y := zeros[uint8](t, dev, n), zeros[uint8](t, dev, manyItems)
			must(t, gander.Launch(dev, gander.Range(manyItems), accumulate[uint8], plus[uint8], short, y))
			expectFault(t, dev.Sync(), fault{file, lineOf(t, file, "accumulates"), n, outOfRange(n, n)})
		}
	})
}
