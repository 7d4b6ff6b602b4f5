package devicetest

import (
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
)

func eachHuge(t *testing.T, test func(t *testing.T, dev *gander.Device)) {
	t.Helper()
	eachBackend(t, func(t *testing.T, b *backend) {
		if !b.Huge || testing.Short() {
			t.Skip("billions of items take too long here")
		}
		test(t, b.Dev)
	})
}

func storeLast(t kernel.Thread, last []int) {
	if t.Index() == t.Size()-1 {
		last[0] = t.Index()
	}
}

func TestBillionsOfItems(t *testing.T) {
	eachHuge(t, func(t *testing.T, dev *gander.Device) {
		check(t, dev, gander.Range(1<<31+256), storeLast, out([]int{2147483903}))
		check(t, dev, gander.Range(1<<32+5), storeLast, out([]int{1<<32 + 4}))
		check(t, dev, gander.Range(1<<16+1, 1<<16+1), storeLast, out([]int{1<<32 + 1<<17}))
		check(t, dev, gander.Range(1<<11, 1<<11, 1<<10+1), storeLast, out([]int{1<<32 + 1<<22 - 1}))
	})
}

func stamp(i int) uint8 { return uint8(i) ^ uint8(i>>31)<<6 | 1 }

func fillBytes(t kernel.Thread, dst []uint8) { dst[t.Index()] = stamp(t.Index()) }

func TestBillionsOfBytes(t *testing.T) {
	const n = 1<<32 + 8
	eachHuge(t, func(t *testing.T, dev *gander.Device) {
		x := zeros[uint8](t, dev, n)
		launch(t, dev, gander.Range(n), fillBytes, x)
		places := []int{0, 7, 1<<31 - 1, 1 << 31, 1<<32 - 1, 1 << 32, n - 1}
		check(t, dev, gander.Range(len(places)), gather[uint8], x, in(places), out(mapped(places, stamp)))

		must(t, gander.Launch(dev, gander.Range(n+3), fillBytes, x))
		got := faultOf(t, dev.Sync())
		if want := "runtime error: index out of range [4294967304] with length 4294967304"; got.item != n || got.message != want {
			t.Errorf("got %+v, want item %d and %q", got, n, want)
		}
	})
}
