package devicetest

import (
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
)

// editRow uses on device memory what other tests use on local arrays.
func editRow(i int, row []particle) {
	p := &row[i%len(row)]
	p.scale(2)
	p.tags[i%3]++
	row[0], row[1].velocity = row[1], row[0].vec
	copy(row[2:], row[1:4])
	clear(row[len(row)-i%3:])
	(*[2]particle)(row[1:])[1].alive = row[0] == row[2]
}

func editRows(t kernel.Thread, width int, rows []particle) {
	editRow(t.Index(), rows[t.Index()*width:][:width])
}

func TestDeviceSlices(t *testing.T) {
	const n, width = 40, 6
	before := tabulate(n*width, func(i int) particle { return particle{vecOf(i), vecOf(-i), [3]uint8{1, 2, uint8(i)}, i%2 == 0} })
	want := slices.Clone(before)
	for i := range n {
		editRow(i, want[i*width:][:width])
	}
	checkEach(t, "rows", gander.Range(n), editRows, width, inout(before, want))
}

// anySpace has one pointer, and one slice, that may lead to local, shared or global memory.
func anySpace(t kernel.Thread, choices []int, global []int32, dst [][3]int32) {
	i := t.Index()
	local := [...]int32{1}
	shared := kernel.Shared[int32](t, t.GroupSize())[t.Local():]
	p, s := &local[0], global[i:]
	switch choices[i] {
	case 1:
		p, s = &shared[0], local[:]
	case 2:
		p, s = &global[i], shared
	}
	*p += 10
	s[0] += 100
	dst[i] = [...]int32{local[0], shared[0], global[i]}
}

func TestPointersIntoAnyMemory(t *testing.T) {
	choices := tabulate(70, func(i int) int { return i % 3 })
	want := mapped(choices, func(c int) [3]int32 { return [...][3]int32{{11, 0, 100}, {101, 10, 0}, {1, 100, 10}}[c] })
	global := mapped(want, func(w [3]int32) int32 { return w[2] })
	checkEach(t, "chosen", gander.Range(len(choices)), anySpace, in(choices), out(global), out(want))
}

// chase reads in a loop what it writes there, under another index.
func chase(t kernel.Thread, places []int, cells []int) {
	row := cells[4*t.Index():]
	for range 3 {
		row[places[t.Index()]] += row[1]
	}
}

func TestLoadsSeeStores(t *testing.T) {
	before := []int{1, 2, 3, 4, 1, 2, 3, 4}
	checkEach(t, "in a loop", gander.Range(2), chase, in([]int{0, 1}), inout(before, []int{7, 2, 3, 4, 1, 16, 3, 4}))
}

func setOwnByte(t kernel.Thread, dst [][3]uint8) { dst[t.Index()/3][t.Index()%3] = uint8(t.Index()) }

func TestNeighboursWriteAdjacentBytes(t *testing.T) {
	want := tabulate(111, func(i int) [3]uint8 { return [...]uint8{uint8(3 * i), uint8(3*i + 1), uint8(3*i + 2)} })
	checkEach(t, "bytes", gander.Range(333), setOwnByte, out(want))
}
