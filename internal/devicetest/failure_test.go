package devicetest

import (
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
)

func copyInts(t kernel.Thread, src, dst []int) {
	dst[t.Index()] = src[t.Index()] // copies
}

func copyFault(t *testing.T, length int) fault {
	return fault{"failure_test.go", lineOf(t, "failure_test.go", "copies"), length, outOfRange(length, length)}
}

func TestPanicReachesSyncOnceAndReadAlways(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		src, dst, other := upload(t, dev, span(0, 5)), zeros[int](t, dev, 8), zeros[int](t, dev, 5)
		must(t, gander.Launch(dev, gander.Range(8), copyInts, src, dst))
		must(t, gander.Launch(dev, gander.Range(5), copyInts, src, other))

		// What the launch could not write is sound, even before the panic has been collected.
		expect(t, other, span(0, 5))
		expect(t, src, span(0, 5))
		_, err := dst.Read()
		expectFault(t, err, copyFault(t, 5))
		if p := asPanic(t, err); !strings.HasSuffix(p.Kernel, "copyInts") || !strings.Contains(err.Error(), p.Message) {
			t.Errorf("kernel %q failed with %q; want copyInts, and Go's wording", p.Kernel, err)
		}

		expectFault(t, dev.Sync(), copyFault(t, 5))
		must(t, dev.Sync())
		_, err = dst.Read()
		expectFault(t, err, copyFault(t, 5))
		expectFault(t, dst.Err(), copyFault(t, 5))
	})
}

func TestFailureSpreads(t *testing.T) {
	for name, wait := range map[string]bool{"queued behind it": false, "launched afterwards": true} {
		t.Run(name, func(t *testing.T) {
			each(t, func(t *testing.T, dev *gander.Device) {
				failed, second, third := zeros[int](t, dev, 8), zeros[int](t, dev, 8), zeros[int](t, dev, 8)
				must(t, gander.Launch(dev, gander.Range(8), copyInts, zeros[int](t, dev, 3), failed))
				if wait {
					expectFault(t, dev.Sync(), copyFault(t, 3))
				}
				// These may report the failure early, if they know of it, but no other.
				for _, err := range []error{
					gander.Launch(dev, gander.Range(8), copyInts, failed, second),
					gander.Launch(dev, gander.Range(8), copyInts, second, third),
					dev.Sync(),
				} {
					if err != nil {
						expectFault(t, err, copyFault(t, 3))
					}
				}
				_, err := third.Read()
				expectFault(t, err, copyFault(t, 3))
			})
		})
	}
}

func TestEachLaunchKeepsItsOwnPanic(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		first, second := zeros[int](t, dev, 8), zeros[int](t, dev, 8)
		must(t, gander.Launch(dev, gander.Range(8), copyInts, zeros[int](t, dev, 6), first))
		must(t, gander.Launch(dev, gander.Range(8), copyInts, zeros[int](t, dev, 0), second))
		expectFault(t, dev.Sync(), copyFault(t, 6))
		_, err := second.Read()
		expectFault(t, err, copyFault(t, 0))
		_, err = first.Read()
		expectFault(t, err, copyFault(t, 6))
		if err := dev.Sync(); err != nil {
			expectFault(t, err, copyFault(t, 0))
		}
	})
}

func failWhere(t kernel.Thread, bad []bool, dst []int) {
	if bad[t.Index()] {
		panic("bad item") // fails first
	}
	t.Barrier()
	dst[t.Index()] = kernel.GroupReduce(t, 1, plus) // fails later
}

func TestLowestItemIsReported(t *testing.T) {
	const file = "failure_test.go"
	first, later := lineOf(t, file, "fails first"), lineOf(t, file, "fails later")
	tests := []struct {
		name string
		grid gander.Grid
		room int
		bad  func(i int) bool
		want fault
	}{
		{"all", gander.Range(2000), 2000, func(int) bool { return true }, fault{file, first, 0, "bad item"}},
		{"the last", gander.Range(2000), 2000, func(i int) bool { return i == 1999 }, fault{file, first, 1999, "bad item"}},
		{"a whole subgroup", gander.Range(2000), 2000, func(i int) bool { return i/32 == 9 }, fault{file, first, 288, "bad item"}},
		{"not the earliest", gander.Range(200), 50, func(i int) bool { return i > 100 }, fault{file, later, 50, outOfRange(50, 50)}},
		{"not in the first group", gander.Range(40, 50).Group(8, 8), 2000, func(i int) bool { return i == 49 || i == 50 }, fault{file, first, 49, "bad item"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			each(t, func(t *testing.T, dev *gander.Device) {
				must(t, gander.Launch(dev, test.grid, failWhere, upload(t, dev, tabulate(2000, test.bad)), zeros[int](t, dev, test.room)))
				expectFault(t, dev.Sync(), test.want)
			})
		})
	}
}

func overrun(t kernel.Thread, place int, dst []int32) {
	tile := kernel.Shared[int32](t, 4)
	kernel.AtomicAdd(&tile[place], 1)  // overruns shared memory
	kernel.AtomicAdd(&dst[place*2], 1) // overruns an argument
}

func TestOverrunsTouchNothing(t *testing.T) {
	const file = "failure_test.go"
	each(t, func(t *testing.T, dev *gander.Device) {
		must(t, gander.Launch(dev, gander.Range(9), overrun, 4, zeros[int32](t, dev, 9)))
		expectFault(t, dev.Sync(), fault{file, lineOf(t, file, "overruns shared memory"), 0, outOfRange(4, 4)})
		must(t, gander.Launch(dev, gander.Range(9), overrun, 3, zeros[int32](t, dev, 5)))
		expectFault(t, dev.Sync(), fault{file, lineOf(t, file, "overruns an argument"), 0, outOfRange(6, 5)})

		before, dst, after := upload(t, dev, span(0, 4)), zeros[int](t, dev, 4), upload(t, dev, span(0, 4))
		must(t, gander.Launch(dev, gander.Range(5000), copyInts, upload(t, dev, span(1, 5001)), dst))
		expectFault(t, dev.Sync(), copyFault(t, 4))
		expect(t, before, span(0, 4))
		expect(t, after, span(0, 4))
	})
}
