package devicetest

import (
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

func doubleNumber[T semiring[T]](t kernel.Thread, src, dst []T) {
	x := src[t.Index()]
	dst[t.Index()] = x.Add(x)
}

// caseLargeDoubling has all 256000 rows only on the devices that run compiled code.
func caseLargeDoubling[T semiring[T]](t *testing.T, values []T) {
	t.Run(nameOf[T](), func(t *testing.T) {
		eachBackend(t, func(t *testing.T, b *backend) {
			rows := 25
			if (b.Huge || strings.HasPrefix(b.Name, "opencl")) && !testing.Short() {
				rows = 256000
			}
			const columns = 256
			n := rows * columns
			fill := func(pattern []T) []T { return slices.Repeat(pattern, n/len(pattern)+1)[:n] }
			dst := zeros[T](t, b.Dev, n)
			double := doubleNumber[T]
			launch(t, b.Dev, gander.Range(rows, columns), double, upload(t, b.Dev, fill(values)), dst)
			expect(t, dst, fill(mapped(values, func(x T) T { return x.Add(x) })))
		})
	})
}

func TestCaseLargeDoubling(t *testing.T) {
	caseLargeDoubling(t, tabulate(1001, func(i int) num.BFloat16 { return num.Convert[num.BFloat16](float64(i-500) / 3) }))
	caseLargeDoubling(t, tabulate(257, func(i int) tableFloat { return tableFloat(i) }))
}
