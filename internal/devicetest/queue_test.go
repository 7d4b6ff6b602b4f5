package devicetest

import (
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
)

func churned(x int) int {
	for range 200_000 {
		x = x*6364136223846793005 + x>>33
	}
	return x
}

// churn keeps a device busy for a while, and only then reads src.
func churn(t kernel.Thread, src, dst []int) {
	i := t.Index()
	slow := churned(i + 1)
	dst[i] = slow + src[uint(slow)%uint(len(src))]
}

func TestQueuedWorkKeepsItsMemory(t *testing.T) {
	const n = 1 << 12
	want := tabulate(2, func(i int) int { return churned(i+1) + 7 })
	for name, drop := range map[string]func(*array.Array[int]){
		"collected": func(*array.Array[int]) {},
		"freed":     func(x *array.Array[int]) { x.Free() },
	} {
		t.Run(name, func(t *testing.T) {
			each(t, func(t *testing.T, dev *gander.Device) {
				src, dst := array.From(dev, slices.Repeat([]int{7}, n)), zeros[int](t, dev, 2)
				must(t, gander.Launch(dev, gander.Range(2), churn, src, dst))
				drop(src)
				for range 3 {
					runtime.GC()
					upload(t, dev, slices.Repeat([]int{-1}, n))
				}
				expect(t, dst, want)
			})
		})
	}
}

func TestUploadsCopyAtOnceAndLandInOrder(t *testing.T) {
	const n = 1 << 16
	each(t, func(t *testing.T, dev *gander.Device) {
		src, dst := upload(t, dev, slices.Repeat([]int{7}, n)), zeros[int](t, dev, 1)
		must(t, gander.Launch(dev, gander.Range(1), churn, src, dst))
		host := span(0, n)
		fresh := array.From(dev, host)
		must(t, src.Write(host))
		clear(host)
		expect(t, dst, []int{churned(1) + 7})
		expect(t, own(t, fresh), span(0, n))
		expect(t, src, span(0, n))
	})
}

func TestReusedMemoryIsZeroed(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		for _, n := range []int{1, 1001, 1 << 16} {
			array.From(dev, slices.Repeat([]uint8{0xff}, n)).Free()
			expect(t, zeros[uint8](t, dev, n), make([]uint8, n))
		}
	})
}

func step(t kernel.Thread, k int, x []int) { x[t.Index()] = 3*x[t.Index()] + k }

func TestLaunchesRunInOrder(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		x, want := zeros[int](t, dev, 3), 0
		for k := range 3000 {
			must(t, gander.Launch(dev, gander.Range(3), step, k, x))
			want = 3*want + k
		}
		expect(t, x, []int{want, want, want})
	})
}

func TestManyGoroutines(t *testing.T) {
	const n = 300
	each(t, func(t *testing.T, dev *gander.Device) {
		var results [64]pair[[]int, error]
		var wg sync.WaitGroup
		for g := range results {
			wg.Go(func() {
				x := array.From(dev, span(g, g+n))
				defer x.Free()
				runtime.Gosched()
				// Every eighth launch overruns its array, which must not disturb the others.
				if results[g].b = gander.Launch(dev, gander.Range(n+bit(g%8 == 7)), step, g, x); results[g].b == nil {
					runtime.Gosched()
					results[g].a, results[g].b = x.Read()
				}
			})
		}
		wg.Wait()
		for g, r := range results {
			if g%8 == 7 {
				expectPanic(t, r.b)
			} else if want := mapped(span(g, g+n), func(v int) int { return 3*v + g }); r.b != nil || !slices.Equal(r.a, want) {
				t.Errorf("goroutine %d got a wrong result, with error %v", g, r.b)
			}
		}
		expectPanic(t, dev.Sync())
		for range len(results) / 8 {
			if err := dev.Sync(); err != nil {
				expectPanic(t, err)
			}
		}
	})
}
