package products

import (
	"bufio"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

// serveGonum is a harness.Peer for single float32 products of up to 1024³ terms.
func serveGonum(names []string) error {
	calls := map[string]func(){}
	for _, name := range names {
		var m, k, n int
		if _, err := fmt.Sscanf(name, "float32 1x%dx%dx%d", &m, &k, &n); err == nil && m*k*n <= 1<<30 && !strings.Contains(name, "transposed") {
			calls[name] = gonumProduct(m, k, n)
		}
	}
	fmt.Println("ready")
	if _, err := bufio.NewReader(os.Stdin).ReadString('\n'); err != nil {
		return err
	}
	for name, call := range calls {
		times := make([]time.Duration, 7)
		for i := range times {
			start := time.Now()
			call()
			times[i] = time.Since(start)
		}
		slices.Sort(times)
		fmt.Printf("%s=%f\n", name, times[len(times)/2].Seconds()*1e6)
	}
	return nil
}

func gonumProduct(m, k, n int) func() {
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
		log.Fatalf("gonum gives %v, and plain Go gives %v", c[0], want)
	}
	return call
}
