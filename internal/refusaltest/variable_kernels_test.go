package refusaltest

import (
	_ "embed"
	"os"
	"slices"
	"sort"

	"github.com/gander-gpu/gander/internal/refusaltest/partial"
)

var (
	changed    int
	counted    [4]int
	sorted     = []int{3, 1, 2}
	reversed   = []int{3, 1, 2}
	returned   = [...]int{1, 2}
	borrowed   = []int{1, 2}
	pointedTo  = []int{1, 2}
	original   = []int{1, 2}
	alias      = original[1:]
	bumped     tally
	lazy       [4]int
	hooked     [4]int
	hook       func()
	leaked     []int
	leak       []int
	concurrent [4]int
	derived    = changed + 1
	fromHost   = len(os.Args)
	guarded    [2]int
	names      = map[int]int{1: 2}
	boxed      = any(1)
	strategy   = func() int { return 1 }
	scattered  = make([][]int, 1000)
	slow       = spin(1 << 24)
)

//go:embed doc.go
var embedded []byte

type tally struct{ n int }

func (t *tally) bump() { t.n++ }

func spin(rounds int) (n int) {
	for range rounds {
		n++
	}
	return n
}

func fillLazy() { lazy[1] = 1 }

func init() {
	fillLazy()
	hook = func() { hooked[0]++ }
	own := make([]int, 2)
	leaked, leak = own, own
	done := make(chan bool)
	go func() { concurrent[0] = 1; close(done) }()
	<-done
	if os.Getpid() == 0 {
		return
	}
	guarded[0] = 1
}

// Meddle does to the variables what the host might.
func Meddle() []int {
	changed = 1
	sort.Ints(sorted)
	slices.Reverse(reversed)
	view := borrowed[1:]
	view[0]++
	header := &pointedTo
	clear(*header)
	alias[0]++
	bumped.bump()
	fillLazy()
	hook()
	leak[0]++
	strategy = nil
	return returned[:]
}

func readsChanged(_ thread, x []int)    { x[0] = changed }
func counts(_ thread, x []int)          { counted[x[0]]++ }
func readsSorted(_ thread, x []int)     { x[0] = sorted[0] }
func readsReversed(_ thread, x []int)   { x[0] = reversed[0] }
func readsReturned(_ thread, x []int)   { x[0] = returned[0] }
func readsBorrowed(_ thread, x []int)   { x[0] = borrowed[0] }
func readsPointedTo(_ thread, x []int)  { x[0] = pointedTo[0] }
func readsOriginal(_ thread, x []int)   { x[0] = original[0] }
func readsBumped(_ thread, x []int)     { x[0] = bumped.n }
func readsLazy(_ thread, x []int)       { x[0] = lazy[0] }
func readsHooked(_ thread, x []int)     { x[0] = hooked[1] }
func readsLeaked(_ thread, x []int)     { x[0] = leaked[0] }
func readsConcurrent(_ thread, x []int) { x[0] = concurrent[1] }
func readsDerived(_ thread, x []int)    { x[0] = derived }
func readsFromHost(_ thread, x []int)   { x[0] = fromHost }
func readsGuarded(_ thread, x []int)    { x[0] = guarded[1] }
func readsNames(_ thread, x []int)      { x[0] = len(names) }
func readsBoxed(_ thread, x []int)      { x[0] = boxed.(int) }
func readsEmbedded(_ thread, x []int)   { x[0] = len(embedded) }
func readsStrategy(_ thread, x []int)   { x[0] = strategy() }
func readsScattered(_ thread, x []int)  { x[0] = len(scattered) }
func readsSlow(_ thread, x []int)       { x[0] = slow }
func readsExported(_ thread, x []int)   { x[0] = partial.Limit }
