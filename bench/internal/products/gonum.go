package products

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/gander-gpu/gander/bench/internal/harness"
)

// asGonum is the peer for single float32 products of up to 1024³ terms.
var asGonum = harness.NewRole("gonum", func(names []string) error {
	return harness.Serve(names, func(name string) (func() error, error) {
		var m, k, n int
		if read, _ := fmt.Sscanf(name, "float32 1x%dx%dx%d", &m, &k, &n); read < 3 || m*k*n > 1<<30 || strings.Contains(name, "transposed") {
			return nil, nil
		}
		return gonumProduct(m, k, n)
	})
})

func gonumProduct(m, k, n int) (func() error, error) {
	a, b, c := make([]float32, m*k), make([]float32, k*n), make([]float32, m*n)
	for _, x := range [][]float32{a, b} {
		for i := range x {
			x[i] = signed[float32](i)
		}
	}
	call := func() { gonum.Implementation{}.Sgemm(blas.NoTrans, blas.NoTrans, m, n, k, 1, a, k, b, n, 0, c, n) }
	call()
	want := 0.0
	for i := range k {
		want += float64(a[i]) * float64(b[i*n])
	}
	if math.Abs(float64(c[0])-want) > float32s.epsilon*math.Sqrt(float64(k)) {
		return nil, fmt.Errorf("gonum gives %v, and plain Go gives %v", c[0], want)
	}
	return func() error { call(); return nil }, nil
}
