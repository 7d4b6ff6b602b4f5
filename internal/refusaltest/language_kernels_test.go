package refusaltest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/gander-gpu/gander/internal/refusaltest/partial"
	"github.com/gander-gpu/gander/internal/refusaltest/unregistered"
	"github.com/gander-gpu/gander/kernel"
)

type thread = kernel.Thread

func appends(_ thread, x []int)         { x[0] = len(append(x, 1)) }
func makes(_ thread, x []int)           { copy(x, make([]int, 2)) }
func news(_ thread, x []int)            { x[0] = *new(int) }
func makesMap(_ thread, x []int)        { x[0] = len(make(map[int]int)) }
func writesMap(_ thread, x []int)       { x[0] = len(map[int]bool{1: true}) }
func indexesMap(_ thread, x []int)      { x[0] = map[int]int(nil)[1] }
func measuresMap(_ thread, x []int)     { x[0] = len(map[bool]int(nil)) }
func deletes(thread, []int)             { delete(map[int]int(nil), 1) }
func makesChannel(_ thread, x []int)    { x[0] = cap(make(chan int)) }
func receives(_ thread, x []int)        { x[0] = <-(chan int)(nil) }
func sends(_ thread, x []int)           { (chan<- int)(nil) <- x[0] }
func closes(thread, []int)              { close((chan bool)(nil)) }
func selects(thread, []int)             { select {} }
func starts(_ thread, x []int)          { go clear(x) }
func defers(_ thread, x []int)          { defer clear(x) }
func recovers(thread, []int)            { _ = recover() }
func prints(_ thread, x []int)          { println(x[0]) }
func joins(_ thread, x []int)           { x[0] = len("ab"[x[0]:] + "c") }
func encodes(_ thread, x []int)         { x[0] = len(string(rune(x[0]))) }
func decodes(_ thread, x []int)         { x[0] = len([]byte("ab")) }
func addresses(_ thread, x []int)       { x[0] = int(uintptr(unsafe.Pointer(&x[1]))) }
func sharesSlices(t thread, x []int)    { kernel.Shared[[]int](t, 1)[0] = x }
func shufflesSlice(t thread, x []int)   { kernel.Shuffle(t, x, 0)[0] = 1 }
func choosesFormat(t thread, x []int)   { kernel.Printf(t, "%d%d"[x[0]:], 1) }
func spreads(t thread, _ []int)         { kernel.Printf(t, "%d", []any{1}...) }
func formatsSlice(t thread, x []int)    { kernel.Printf(t, "%v", x) }
func panicsWithSlice(_ thread, x []int) { panic(x) }

func rangesOverChannel(_ thread, x []int) {
	var numbers chan int
	for x[0] = range numbers {
		x[1]++
	}
}

func printsByValue(t thread, _ []int) {
	printf := kernel.Printf
	printf(t, "!")
}

func outermost(_ thread, x []int) { x[0] = accumulator[int]{}.middle(x) }

type accumulator[T any] struct{}

func (accumulator[T]) middle(x []T) int {
	inner := func() int { return len(append(x, x...)) }
	return 1 + inner()
}

func callsBack(t thread, x []int) {
	x[0] = kernel.GroupReduce(t, x[0], func(a, b int) int { return a + *new(b) })
}

func usesFmt(_ thread, x []int)      { fmt.Println(x[0]) }
func usesStrconv(_ thread, x []int)  { x[0] = len(strconv.Itoa(x[0])) }
func usesRand(_ thread, x []int)     { x[0] = rand.IntN(6) }
func usesAtomic(_ thread, x []int)   { x[0] = int(atomic.LoadInt64(nil)) }
func usesOS(_ thread, x []int)       { x[0] = len(os.Args) }
func usesBessel(_ thread, x []int)   { x[0] = int(math.J0(1)) }
func usesOutsider(_ thread, x []int) { x[0] = unregistered.Double(x[0]) }
func usesLeftOut(_ thread, x []int)  { x[0] = partial.Quadruple(x[0]) }

type (
	timed struct {
		n     int
		Delay time.Duration
	}
	located struct{ unregistered.Point }
)

func usesField(_ thread, x []int) {
	var t timed
	x[0] = t.n
}

func usesPromoted(_ thread, x []int) { x[0] = (&located{}).Sum() }

//gander:fast
func misspelt(x int) int { return x }

func usesMisspelt(_ thread, x []int) { x[0] = misspelt(1) }

func capturing(scale, offset int) [2]any {
	return [...]any{
		func(_ thread, x []int) { x[0] *= scale },
		func(_ thread, x []int) { x[0] = x[1]*scale + offset },
	}
}

type filler struct{ value int }

func (f filler) fill(_ thread, x []int) { x[0] = f.value }

func hidesType[T any](_ thread, x []int) { x[0] = int(unsafe.Sizeof([1]T{})) }

const verbose = false

func describe[T any](v T) int {
	switch v := any(v).(type) {
	case string:
		return len(v + "!")
	case map[int]int:
		return v[0]
	}
	if unsafe.Sizeof(v) > 8 {
		return len(make([]T, 1))
	}
	return 10
}

func traced(x int, trace bool, log func(int)) int {
	if trace {
		fmt.Println(x, changed)
	}
	if log != nil {
		log(x)
	}
	return x
}

// foldsAway holds much that would be refused if it could be reached.
func foldsAway(t thread, x []int) {
	if verbose {
		defer fmt.Println(os.Args)
	}
	if verbose && len(append(x, 1)) > 0 {
		go clear(x)
	}
	unused := func() { x = append(x, 2) }
	for i := range 3 {
		if i > 5 {
			unused()
			_ = kernel.Shared[int](t, x[0])
		}
	}
	switch kind := 1; kind {
	case 0:
		countBelow(&x[2], x[0])
	case 1:
		x[0] = describe(x[1]) + traced(x[2], false, nil)
		return
	}
	println("unreachable")
}
