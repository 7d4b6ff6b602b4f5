package compile_test

import (
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/compile"
)

func init() {
	if err := os.Setenv("GANDER_CACHE", "off"); err != nil {
		panic(err)
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// A service may build new expressions for ever. Each of these would leave 170 KiB in the compiler.
func TestNewExpressionsDoNotPileUp(t *testing.T) {
	compile.SetStateBudget(6000)
	dev, err := gander.Open("")
	if err != nil {
		t.Fatal(err)
	}
	evaluate := func(number, length int) {
		x := array.Full[int32](dev, 1, length)
		e, want := array.Expr[int32](x), int32(1)
		for step := range 100 {
			if e = array.Mul(e, e); number>>(step%8)&1 == 0 {
				e, want = array.Add(e, x), want*want+1
			} else {
				e, want = array.Sub(e, x), want*want-1
			}
		}
		if got, err := e.Read(); err != nil || !slices.Equal(got, slices.Repeat([]int32{want}, length)) {
			t.Fatalf("expression %d gave %v and %v, want %d", number, got, err, want)
		}
	}
	evaluate(0, 1)
	before := liveBytes()
	const expressions = 80
	for number := range expressions {
		evaluate(number, 1)
	}
	if each := (liveBytes() - before) / expressions; each > 100<<10 {
		t.Errorf("each expression has left %d KiB", each>>10)
	}
	evaluate(0, 1024) // other facts hold, so a program from before is analysed again
}
