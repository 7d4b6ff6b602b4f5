package devicetest

import (
	"fmt"
	"math"
	"math/cmplx"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/gander-gpu/gander/num"
)

type palette struct {
	name   string
	levels [40]uint8
	next   *palette
}

func (p *palette) level(i int) uint8 { return p.levels[i] }
func (p palette) first() uint8       { return p.levels[0] }

var (
	neverSet    [3]int16
	hexDigits   = digitString("0123456789abcdef")
	hexBytes    = []byte(hexDigits[10:] + "!")
	weekdays    = [...]string{"Monday", "", "Wednesday"}
	raggedRows  = [][]int8{{1}, nil, {}, {2, -3}}
	sparseTable = [1 << 16]float64{7: 0.5, 65535: -1}
	wideRows    = [][1 << 16]int64{{1: 5}, {2: 6}}
	labelled    = struct {
		name string
		data [1 << 16]int64
	}{"big", [1 << 16]int64{4: 1}}
	dusk    = &palette{"dusk", [40]uint8{9, 8}, &palette{name: "night", levels: [40]uint8{3: 1}}}
	tripled = func(x int) int { return 3 * x }
	doubled = double

	quotientOf17, remainderOf17 = func(a, b int) (int, int) { return a / b, a % b }(17, threshold)

	// Go's own functions differ from those of kernels in the last bit, and these are Go's.
	gammaCurve = func() (curve [256]float64) {
		for i := range curve {
			sin, cos := math.Sincos(float64(i))
			_, sign := math.Lgamma(-float64(i) / 7)
			curve[i] = math.Pow(float64(i)/255, 2.2) + sin/cos + float64(sign)
		}
		return curve
	}()
	rootsOfOne = tabulate(64, func(i int) complex128 { return cmplx.Exp(complex(0, float64(i)*math.Pi/32)) })
	ownSines   = tabulate(64, func(i int) float32 { return num.Sin(float32(i)) })
	sieved     = primesBelow(500)

	logarithms, powersOf3 [256]byte
	powerBeforeInit       = powersOf3[1]
	powerNames            = map[byte]string{}
	lateSquares           []int
	lateSum               int
)

func primesBelow(n int) (found []int32) {
	composite := make([]bool, n, n+1)
	for i := new(2); *i < n; *i++ {
		if !composite[*i] {
			found = append(found, int32(*i))
		}
		for j := *i; j < n; j += *i {
			composite[j] = true
		}
	}
	slices.Reverse(found)
	return append(found[:50:50], found[40:]...)
}

func init() {
	_ = os.Getpid()
	x := byte(1)
	unrelated := strconv.Itoa(1)
	for i := range 255 {
		powersOf3[i], logarithms[x] = x, byte(i)
		powerNames[x] = unrelated
		if x ^= x<<1 ^ 0x1b&-(x>>7); x == 1 {
			break
		}
	}
	makeLateSquares(10)
	if unrelated == "" {
		return
	}
	_ = fmt.Sprint(lateSquares)
}

func makeLateSquares(n int) {
	lateSquares = make([]int, n)
	setEach(lateSquares, func(i int) int { return i*i + int(powersOf3[i]) })
}

func setEach(s []int, f func(int) int) {
	for i := range s {
		s[i] = f(i)
	}
}

func init() {
	rest := lateSquares[1:]
	add := func(x int) { lateSum += x }
	for i, x := range rest {
		add(x)
		rest[i]++
	}
}

// digitString is not string, which under -trimpath the linker might have set unseen.
type digitString string

func totalOf[S ~[]E, E int16 | int32](s S) (sum E) {
	for len(s) > 0 {
		sum, s = sum+s[0], s[1:]
	}
	return sum
}

func TestTables(t *testing.T) {
	xs := span(0, 12)
	agree(t, "strings", xs, func(x int) [4]int {
		return [...]int{int(hexDigits[x]), int(hexBytes[x%7]), len(weekdays[x%3]), bit(weekdays[x%3] < "N")}
	})
	agree(t, "slices of slices", xs, func(x int) (h trace) {
		for _, v := range raggedRows[x%4] {
			h.note(int(v))
		}
		h.note(bit(raggedRows[x%4] == nil))
		return h
	})
	agree(t, "pointers and methods", xs, func(x int) [4]int {
		return [...]int{int(dusk.level(x)), int(dusk.next.levels[x] + dusk.first()), len(dusk.next.name), bit(dusk.next.next == nil)}
	})
	agree(t, "functions", xs, func(x int) int { return tripled(x) + doubled(x)*quotientOf17 + remainderOf17 })
	agree(t, "references that only read", xs, func(x int) [5]int {
		var two [2]int32
		copy(two[:], sieved[x:])
		at, _ := slices.BinarySearch(primes[:], x+15)
		p := &neverSet[x%3]
		return [...]int{int(two[1]), at, int(*p + totalOf(neverSet[:])), int(totalOf(sieved)), len(sieved)}
	})
	agree(t, "larger than an item's memory", xs, func(x int) (sum float64) {
		whole, row := sparseTable, wideRows[x&1]
		for i, v := range sparseTable {
			if sum += v; i > x {
				break
			}
		}
		return sum + whole[65535-x] + float64(row[x]+labelled.data[x]+int64(len(labelled.name)))
	})
	agree(t, "the host's math", span(0, 256), func(x int) pair[float64, complex128] {
		return pair[float64, complex128]{gammaCurve[x], rootsOfOne[x%64]}
	})
	agree(t, "package num", span(0, 64), func(x int) float32 { return ownSines[x] })
	agree(t, "two from one loop", span(0, 256), func(x int) [3]byte { return [...]byte{logarithms[x], powersOf3[x], powerBeforeInit} })
	agree(t, "by helpers and a later init", xs, func(x int) [2]int { return [...]int{lateSum, lateSquares[x%10]} })
	panics(t, "out of range", xs, func(x int) int { return lateSquares[x] })
}
