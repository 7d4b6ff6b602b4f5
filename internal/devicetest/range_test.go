package devicetest

import (
	"fmt"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
)

// A view is a place or a size as Thread gives it in one, two and three dimensions.
type view struct {
	flat  int
	two   [2]int
	three [3]int
}

type position struct {
	index, local, group, size, groupSize view
	groups, lane, subgroup               int
}

func viewOf(flat func() int, two func() (int, int), three func() (int, int, int)) (v view) {
	v.flat = flat()
	v.two[0], v.two[1] = two()
	v.three[0], v.three[1], v.three[2] = three()
	return v
}

func locate(t kernel.Thread, dst []position) {
	dst[t.Index()] = position{
		viewOf(t.Index, t.Index2, t.Index3),
		viewOf(t.Local, t.Local2, t.Local3),
		viewOf(t.Group, t.Group2, t.Group3),
		viewOf(t.Size, t.Size2, t.Size3),
		viewOf(t.GroupSize, t.GroupSize2, t.GroupSize3),
		t.Groups(), t.Lane(), t.Subgroup(),
	}
}

func placeView(p, size [3]int) view {
	row := p[0]*size[1] + p[1]
	return view{row*size[2] + p[2], [...]int{row, p[2]}, p}
}

func sizeView(s [3]int) view { return view{s[0] * s[1] * s[2], [...]int{s[0] * s[1], s[2]}, s} }

func threeAxes(sizes []int) [3]int {
	axes := [...]int{1, 1, 1}
	copy(axes[3-len(sizes):], sizes)
	return axes
}

// positions returns what each item of a range must find out about itself.
func positions(sizes, groupSizes []int) []position {
	size, groupSize := threeAxes(sizes), threeAxes(groupSizes)
	return tabulate(sizeView(size).flat, func(i int) position {
		index := [...]int{i / size[2] / size[1], i / size[2] % size[1], i % size[2]}
		var local, group, groups [3]int
		for axis, n := range groupSize {
			local[axis], group[axis], groups[axis] = index[axis]%n, index[axis]/n, (size[axis]+n-1)/n
		}
		within := placeView(local, groupSize)
		return position{
			placeView(index, size), within, placeView(group, groups), sizeView(size), sizeView(groupSize),
			sizeView(groups).flat, within.flat % 32, within.flat / 32,
		}
	})
}

func TestPositions(t *testing.T) {
	for _, test := range []struct{ size, group []int }{
		{[]int{1}, []int{1}},
		{[]int{100}, []int{7}},
		{[]int{1025}, []int{1024}},
		{[]int{1, 1}, []int{16, 16}},
		{[]int{19, 37}, []int{4, 12}},
		{[]int{300, 1}, []int{128, 1}},
		{[]int{5, 7, 11}, []int{2, 3, 5}},
		{[]int{130, 2, 3}, []int{128, 1, 2}}, // CUDA allows only 64 along its outermost axis
	} {
		grid := gander.Range(test.size...).Group(test.group...)
		checkEach(t, fmt.Sprint(test.size, test.group), grid, locate, out(positions(test.size, test.group)))
	}
	checkEach(t, "default group", gander.Range(600), locate, out(positions([]int{600}, []int{256})))
}

func TestChosenGroupIsTheSameEverywhere(t *testing.T) {
	for _, size := range [][]int{{23, 41}, {700, 1}, {3, 17, 19}} {
		var group []int
		each(t, func(t *testing.T, dev *gander.Device) {
			dst := zeros[position](t, dev, sizeView(threeAxes(size)).flat)
			launch(t, dev, gander.Range(size...), locate, dst)
			if group == nil {
				group = read(t, dst)[0].groupSize.three[:]
			}
			expect(t, dst, positions(size, group))
		})
	}
}

// visit has room for items past the range, so that one of them would show.
func visit(t kernel.Thread, visits []int32) {
	z, y, x := t.Index3()
	_, rows, columns := t.Size3()
	kernel.AtomicAdd(&visits[(z*rows+y)*columns+x], int32(1+t.Group()))
}

func TestManyGroupsAlongEachAxis(t *testing.T) {
	// CUDA allows only 65535 groups along its two outer axes.
	for _, test := range []struct{ size, group []int }{
		{[]int{70001}, []int{1}},
		{[]int{65537, 2}, []int{1, 2}},
		{[]int{131075, 1}, []int{2, 1}},
		{[]int{65539, 1, 2}, []int{1, 1, 1}},
		{[]int{2, 65537, 1}, []int{1, 1, 4}},
	} {
		want := mapped(positions(test.size, test.group), func(p position) int32 { return int32(1 + p.group.flat) })
		grid := gander.Range(test.size...).Group(test.group...)
		checkEach(t, fmt.Sprint(test.size, test.group), grid, visit, out(append(want, 0, 0, 0, 0)))
	}
}

func TestEmptyRangeDoesNothing(t *testing.T) {
	for _, size := range [][]int{{0}, {0, 3}, {3, 0}, {2, 0, 2}} {
		checkEach(t, fmt.Sprint(size), gander.Range(size...), visit, in([]int32{7}))
	}
	each(t, func(t *testing.T, dev *gander.Device) {
		for _, shape := range [][]int{{0}, {0, 3}} {
			x := zeros[int32](t, dev, shape...)
			launch(t, dev, gander.Range(shape...), visit, x)
			expect(t, x, nil)
		}
	})
}
