package devicetest

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
)

func (d weekday) String() string { return "a method that Printf ignores" }

func capture(t *testing.T, dev *gander.Device) *strings.Builder {
	var text strings.Builder
	dev.SetOutput(&text)
	t.Cleanup(func() { dev.SetOutput(os.Stdout) })
	return &text
}

func expectText(t *testing.T, text *strings.Builder, want string) {
	t.Helper()
	if got := text.String(); got != want {
		t.Errorf("printed:\n%s\nwant:\n%s", got, want)
	}
	text.Reset()
}

func printKinds(t kernel.Thread, ints []int, reals []float64) {
	n, x := ints[0], reals[0]
	kernel.Printf(t, "plain 100%%\n")
	kernel.Printf(t, "%d %d %d %d %v\n", int8(n), int16(n), int32(n), n<<40, level(n))
	kernel.Printf(t, "%d %x %#o %v %v\n", uint8(n), uint16(n), uint32(n), uint64(n), weekday(n))
	kernel.Printf(t, "%v %v %8.3f %e %v %v\n", float32(x), x, celsius(x), x/0, complex(float32(x), 1), complex(2, -x))
	kernel.Printf(t, "%t %s %q %c %v %*d|\n", n < 0, "text", word(-n), 'a'-n, 2.5, 4, n)
}

func TestPrintfFormats(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		text := capture(t, dev)
		check(t, dev, gander.Range(1), printKinds, in([]int{-3}), in([]float64{0.1}))
		expectText(t, text, `plain 100%
-3 -3 -3 -3298534883328 -3
253 fffd 037777777775 18446744073709551613 253
0.1 0.1    0.100 +Inf (0.1+1i) (2-0.1i)
true text "gander" d 2.5   -3|
`)
	})
}

func printRounds(t kernel.Thread, label int, rounds []int) {
	for round := range rounds[t.Index()] {
		kernel.Printf(t, "%d:%d.%d ", label, t.Index(), round)
	}
	t.Barrier()
	kernel.Printf(t, "end\n")
}

func TestPrintfOrder(t *testing.T) {
	rounds := tabulate(9*13, func(i int) int { return i % 3 })
	var want strings.Builder
	for label := range 2 {
		for i, n := range rounds {
			for round := range n {
				fmt.Fprintf(&want, "%d:%d.%d ", label, i, round)
			}
			want.WriteString("end\n")
		}
	}
	each(t, func(t *testing.T, dev *gander.Device) {
		text, x := capture(t, dev), upload(t, dev, rounds)
		for label := range 2 {
			must(t, gander.Launch(dev, gander.Range(9, 13).Group(4, 8), printRounds, label, x))
		}
		must(t, dev.Sync())
		expectText(t, text, want.String())
		must(t, dev.Sync())
		expectText(t, text, "")
	})
}

func printAround(t kernel.Thread, x []int) {
	kernel.Printf(t, "<%d", t.Index())
	x[t.Index()]++
	kernel.Printf(t, ">")
}

func TestPrintfAtReadAndBeforeAPanic(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		text, x := capture(t, dev), zeros[int](t, dev, 2)
		must(t, gander.Launch(dev, gander.Range(2), printAround, x))
		expect(t, x, []int{1, 1})
		expectText(t, text, "<0><1>")

		must(t, gander.Launch(dev, gander.Range(4), printAround, x))
		expectPanic(t, dev.Sync())
		expectText(t, text, "<0><1><2<3")
	})
}
