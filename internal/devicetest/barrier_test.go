package devicetest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
)

// mirror gives each item the value of its opposite in the group, or zero if that has left.
func mirror[T any](t kernel.Thread, leave []bool, data []T) {
	tile := kernel.Shared[T](t, t.GroupSize())
	if leave[t.Index()] {
		return
	}
	tile[t.Local()] = data[t.Index()]
	t.Barrier()
	data[t.Index()] = tile[cap(tile)-1-t.Local()]
}

func testMirror[T any](t *testing.T, n, size int, leaves func(i int) bool) {
	before, leave := noise[T](1, n), tabulate(n, leaves)
	want := tabulate(n, func(i int) (v T) {
		if leave[i] {
			return before[i]
		}
		if j := i - i%size + size - 1 - i%size; j < n && !leave[j] {
			v = before[j]
		}
		return v
	})
	name := fmt.Sprint(nameOf[T](), " ", n, " by ", size)
	checkEach(t, name, gander.Range(n).Group(size), mirror[T], in(leave), inout(before, want))
}

func TestBarrier(t *testing.T) {
	never := func(int) bool { return false }
	for _, size := range []int{1, 33, 256, 1024} {
		testMirror[int32](t, 2*size+(size*2+2)/3, size, never)
	}
	testMirror[uint8](t, 500, 100, never)
	testMirror[complex128](t, 500, 64, never)
	testMirror[[3]int16](t, 500, 64, never)
	t.Run("early returns", func(t *testing.T) {
		testMirror[int32](t, 700, 256, func(i int) bool { return i%3 == 0 })
		testMirror[int32](t, 700, 256, func(i int) bool { return i/32%3 != 1 })
		testMirror[int32](t, 700, 256, func(i int) bool { return i != 300 })
	})
}

// dwindle passes values down a chain in global memory, while items leave one after another.
func dwindle(t kernel.Thread, rounds []int, cells []int) {
	i := t.Index()
	for round := 0; ; round++ {
		if round == rounds[i] {
			return
		}
		next := cells[i-t.Local()+(t.Local()+1)%t.GroupSize()]
		t.Barrier()
		cells[i] += next
		t.Barrier()
	}
}

func TestItemsLeaveALoopOfBarriers(t *testing.T) {
	const n, size = 192, 96
	rounds := tabulate(n, func(i int) int { return i * i % 7 })
	want := span(0, n)
	for round := range 7 {
		old := slices.Clone(want)
		for i := range want {
			want[i] += old[i-i%size+(i+1)%size] * bit(round < rounds[i])
		}
	}
	checkEach(t, "dwindle", gander.Range(n).Group(size), dwindle, in(rounds), inout(span(0, n), want))
}

// rotateIf has barriers after an index check, and in branches that whole groups take by a loaded value.
//
//gander:novet as only the data shows that a group has one mode
func rotateIf(t kernel.Thread, modes []int, data []int) {
	tile := kernel.Shared[int](t, 64)
	v := data[t.Index()]
	switch modes[t.Index()] {
	case 1:
		tile[t.Local()] = v
		t.Barrier()
		v = tile[(t.Local()+1)%64]
	case 2:
		for range upTo(2) {
			tile[t.Local()] = v
			t.Barrier()
			v = tile[(t.Local()+1)%64]
			t.Barrier()
		}
	}
	data[t.Index()] = v
}

func TestBarrierInABranch(t *testing.T) {
	modes := tabulate(256, func(i int) int { return i / 64 % 3 })
	want := tabulate(256, func(i int) int { return i&^63 + (i+modes[i])%64 })
	checkEach(t, "rotate", gander.Range(256).Group(64), rotateIf, in(modes), inout(span(0, 256), want))
}

func scratchRow(t kernel.Thread) []int64 { return kernel.Shared[int64](t, 8) }

// severalBlocks finds each block zeroed, fills it, and sees that no other overlaps it.
func severalBlocks(t kernel.Thread, n int, dst [][4]int) {
	odd := kernel.Shared[uint8](t, n)
	a, b := scratchRow(t), scratchRow(t)
	sized := kernel.Shared[vec](t, 2*n+t.GroupSize())
	if t.Local() == 0 {
		for i := range odd {
			odd[i]++
		}
		for i := range a {
			a[i] += 2
			b[i] += 3
		}
		for i := range sized {
			sized[i].z += 4
		}
	}
	t.Barrier()
	dst[t.Index()] = [...]int{
		fold(odd, 0, func(sum int, v uint8) int { return sum + int(v) }),
		int(fold(a, 0, plus)),
		int(fold(b, 0, plus)),
		fold(sized, 0, func(sum int, v vec) int { return sum + int(v.x+v.y+v.z) }),
	}
}

func lastShared(t kernel.Thread, n int, dst []int32) {
	tile := kernel.Shared[int32](t, n)
	tile[n-1-t.Local()] += int32(t.Index())
	t.Barrier()
	dst[t.Index()] = tile[n-1] + tile[t.Local()]
}

func TestSharedMemory(t *testing.T) {
	// There are more groups than a device runs at once, so some get memory that others have used.
	const items = 2 * 5000
	for _, n := range []int{0, 3} {
		want := slices.Repeat([][4]int{{n, 16, 24, 4 * (2*n + 2)}}, items)
		checkEach(t, fmt.Sprint("several blocks ", n), gander.Range(items).Group(2), severalBlocks, n, out(want))
	}
	want := tabulate(130, func(i int) int32 { return int32(i &^ 63) })
	checkEach(t, "32 KiB", gander.Range(130).Group(64), lastShared, 8192, out(want))
}

func multiplyTiles(t kernel.Thread, n int, a, b, c []float32) {
	const side = 8
	tileA, tileB := kernel.Shared[[side]float32](t, side), kernel.Shared[[side]float32](t, side)
	row, column := t.Index2()
	y, x := t.Local2()
	var sum float32
	for k := 0; k < n; k += side {
		tileA[y][x], tileB[y][x] = a[row*n+k+x], b[(k+y)*n+column]
		t.Barrier()
		for j := range side {
			sum += float32(tileA[y][j] * tileB[j][x])
		}
		t.Barrier()
	}
	c[t.Index()] = sum
}

func TestTiledProduct(t *testing.T) {
	const n = 24
	fraction := func(v int16) float32 { return float32(v) / 1000 }
	a, b := mapped(noise[int16](1, n*n), fraction), mapped(noise[int16](2, n*n), fraction)
	want := tabulate(n*n, func(i int) (sum float32) {
		for k := range n {
			sum += float32(a[i/n*n+k] * b[k*n+i%n])
		}
		return sum
	})
	checkEach(t, "float32", gander.Range(n, n).Group(8, 8), multiplyTiles, n, in(a), in(b), out(want))
}

//gander:novet as the panic is wanted
func splitBarriers(t kernel.Thread, split int, dst []int) {
	if t.Local() < split {
		t.Barrier() // one barrier
		dst[t.Index()] = 1
	} else {
		dst[t.Index()] = 2
		t.Barrier() // the other barrier
	}
}

func splitShuffle(t kernel.Thread, split int, dst []int) {
	if t.Local() < split {
		dst[t.Index()] = kernel.ShuffleXor(t, t.Local(), 16)
	}
	t.Barrier()
}

func TestDifferentBarriersNeverHang(t *testing.T) {
	const file = "barrier_test.go"
	one, other := lineOf(t, file, "one barrier"), lineOf(t, file, "the other barrier")
	message := fmt.Sprintf("items of one group wait at different barriers (%s:%d and %s:%d)", file, one, file, other)
	eachBackend(t, func(t *testing.T, b *backend) {
		dev, grid := b.Dev, gander.Range(256).Group(128)
		for _, split := range []int{5, 64} {
			must(t, gander.Launch(dev, grid, splitBarriers, split, zeros[int](t, dev, 256)))
			if err := dev.Sync(); b.ReportsDeadlock {
				expectFault(t, err, fault{file, one, 0, message})
			} else if err != nil {
				expectPanic(t, err)
			}
		}
		must(t, gander.Launch(dev, grid, splitShuffle, 5, zeros[int](t, dev, 256)))
		if err := dev.Sync(); err != nil || b.ReportsDeadlock {
			expectPanic(t, err)
		}
		check(t, dev, grid, splitBarriers, 128, out(slices.Repeat([]int{1}, 256)))
	})
}
