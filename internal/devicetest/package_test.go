package devicetest

import (
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/devicetest/shapes"
)

var (
	primes    = [...]int{17, 19, 23, 29}
	threshold = 5
	weights   = []float32{0.25, 0.5, 3: 0.125}
	offsets   = [2][3]vec{{{1, 2, 3}, {y: 4}}, {2: {z: -5}}}
	settings  = struct {
		enabled bool
		gain    complex64
		steps   []int
	}{true, 2i, []int{3, 1, 4}}

	// These two are initialised in the reverse of their order here.
	lastChecksum = checksums[255]
	checksums    = makeChecksums()

	cubes [10]int64
)

func makeChecksums() (table [256]uint32) {
	for i := range table {
		c := uint32(i)
		for range 8 {
			c = c>>1 ^ 0xedb88320&-(c&1)
		}
		table[i] = c
	}
	return table
}

func init() {
	for i := range cubes {
		cubes[i] = int64(i * i * i)
	}
}

func TestPackageVariables(t *testing.T) {
	xs := span(0, 12)
	agree(t, "a scalar and an array", xs, func(x int) [2]int { return [...]int{x * threshold, primes[x%4]} })
	agree(t, "a slice", xs, func(x int) float32 { return weights[x%len(weights)] })
	agree(t, "nested", xs, func(x int) vec { return offsets[x%2][x%3] })
	agree(t, "a struct that holds a slice", xs, func(x int) pair[int, complex64] {
		return pair[int, complex64]{settings.steps[x%3] * bit(settings.enabled), settings.gain}
	})
	agree(t, "built by a function", noise[[5]byte](6, 40), func(data [5]byte) uint32 {
		c := lastChecksum
		for _, b := range data {
			c = checksums[byte(c)^b] ^ c>>8
		}
		return c
	})
	agree(t, "built in init", xs, func(x int) (sum int64) {
		for _, c := range cubes[x%10:] {
			sum += c
		}
		return sum
	})
	agree(t, "a copy can be written", xs, func(x int) [2]int {
		mine := primes
		mine[x%4] = 0
		return [...]int{mine[1], primes[1]}
	})
}

func TestSecondPackage(t *testing.T) {
	xs := span(0, 12)
	agree(t, "types and callbacks", xs, func(x int) pair[int32, float64] {
		r := shapes.NewRect(int32(x), shapes.Corners)
		r.Stretch(func(side int32) int32 { return side + int32(x) })
		return pair[int32, float64]{r.Area(), shapes.NewRect(0.5, float64(x)).Area()}
	})
	agree(t, "tables of the same name", xs, func(x int) int { return shapes.Prime(x%6) * primes[x%4] })
	panics(t, "a panic names its file", xs, shapes.Prime)

	rects := []shapes.Rect[int32]{shapes.NewRect[int32](2, 3), shapes.NewRect[int32](5, 7)}
	checkEach(t, "its own kernel", gander.Range(2), shapes.Areas, in(rects), out([]int32{6, 35}))
}
