package devicetest

import (
	"fmt"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
)

// A crowd is a launch in which only some items stay live.
type crowd struct {
	name string
	grid gander.Grid
	at   []position
	live []bool
}

func newCrowd(name string, size, group []int, live func(i int) bool) crowd {
	at := positions(size, group)
	return crowd{fmt.Sprint(name, size, group), gander.Range(size...).Group(group...), at, tabulate(len(at), live)}
}

// crowds have whole, partial and empty subgroups, with holes from returns and from the range's edge.
func crowds() []crowd {
	coins := noise[uint8](7, 2048)
	all := func(int) bool { return true }
	return []crowd{
		newCrowd("all", []int{512}, []int{256}, all),
		newCrowd("all", []int{3}, []int{1}, all),
		newCrowd("all", []int{75}, []int{33}, all),
		newCrowd("all", []int{1100}, []int{1024}, all),
		newCrowd("all", []int{13, 21}, []int{8, 12}, all),
		newCrowd("half", []int{300}, []int{256}, func(i int) bool { return coins[i] < 128 }),
		newCrowd("few", []int{2048}, []int{1024}, func(i int) bool { return coins[i] < 8 }),
		newCrowd("some subgroups", []int{512}, []int{256}, func(i int) bool { return i/32%3 == 1 }),
	}
}

// members returns the live items of item i's group, by Local, with -1 for the others.
func (c crowd) members(i int) []int {
	items := tabulate((c.at[i].groupSize.flat+31)&^31, func(int) int { return -1 })
	for j := range c.at {
		if c.live[j] && c.at[j].group.flat == c.at[i].group.flat {
			items[c.at[j].local.flat] = j
		}
	}
	return items
}

// lanes is members for item i's subgroup.
func (c crowd) lanes(i int) []int { return c.members(i)[32*c.at[i].subgroup:][:32] }

// expected returns f of each live item, and zero for the others.
func expected[T any](c crowd, f func(i int) T) []T {
	return tabulate(len(c.live), func(i int) (v T) {
		if c.live[i] {
			v = f(i)
		}
		return v
	})
}

type votes struct {
	ballot, live    uint32
	any, all, every bool
}

func vote(t kernel.Thread, live, p []bool, dst []votes) {
	if i := t.Index(); live[i] {
		dst[i] = votes{t.Ballot(p[i]), t.Ballot(true), t.Any(p[i]), t.All(p[i]), t.All(live[i])}
	}
}

func TestVotes(t *testing.T) {
	for _, c := range crowds() {
		p := tabulate(len(c.live), func(i int) bool { return i/32%4 == 1 || i/32%2 == 0 && i%5 < 2 })
		want := expected(c, func(i int) (v votes) {
			for lane, j := range c.lanes(i) {
				if j >= 0 {
					v.live |= 1 << lane
					v.ballot |= uint32(bit(p[j])) << lane
				}
			}
			v.any, v.all, v.every = v.ballot != 0, v.ballot == v.live, true
			return v
		})
		checkEach(t, c.name, c.grid, vote, in(c.live), in(p), out(want))
	}
}

func shuffle[T any](t kernel.Thread, live []bool, amounts []int, src []T, dst [][7]T) {
	i := t.Index()
	if !live[i] {
		return
	}
	v, n := src[i], amounts[i]
	dst[i] = [...]T{
		kernel.Shuffle(t, v, n), kernel.ShuffleUp(t, v, n), kernel.ShuffleDown(t, v, n), kernel.ShuffleXor(t, v, n),
		kernel.Shuffle(t, v, 0), kernel.ShuffleUp(t, v, 1), kernel.ShuffleXor(t, v, 16),
	}
}

func testShuffle[T any](t *testing.T, c crowd, src []T) {
	amounts := tabulate(len(c.live), func(i int) int { return i*7%41 - 4 + bit(i%50 == 9)<<32 })
	want := expected(c, func(i int) (got [7]T) {
		lanes, own, n := c.lanes(i), c.at[i].lane, amounts[i]
		for k, lane := range [...]int{n, own - n, own + n, own ^ n, 0, own - 1, own ^ 16} {
			got[k] = src[i]
			if lane >= 0 && lane < 32 && lanes[lane] >= 0 {
				got[k] = src[lanes[lane]]
			}
		}
		return got
	})
	checkEach(t, nameOf[T]()+" "+c.name, c.grid, shuffle[T], in(c.live), in(amounts), in(src), out(want))
}

func TestShuffles(t *testing.T) {
	for _, c := range crowds() {
		testShuffle(t, c, noise[int32](1, len(c.live)))
	}
	const n = 90
	c := newCrowd("most", []int{n}, []int{64}, func(i int) bool { return i%7 != 3 })
	testShuffle(t, c, noise[int8](2, n))
	testShuffle(t, c, noise[float64](3, n))
	testShuffle(t, c, noise[[3]uint16](4, n))
	testShuffle(t, c, tabulate(n, func(i int) bool { return i%3 == 0 }))
	testShuffle(t, c, tabulate(n, func(i int) padded { return padded{i%2 == 0, int16(-i), float64(i), complex(1, float32(i)), i > 40} }))
}

// regroup shuffles after its lanes have gone separate ways, and votes in a loop that they leave by
// returning.
func regroup(t kernel.Thread, steps []int, dst [][2]uint32) {
	i := t.Index()
	var sum uint32
	for k := range steps[i] {
		sum += uint32(k + 1)
	}
	dst[i][0] = kernel.ShuffleXor(t, sum, 1)
	for round := 0; ; round++ {
		if round > steps[i] {
			return
		}
		dst[i][1] = t.Ballot(true)
	}
}

// alternate has whole subgroups take different paths between barriers.
func alternate(t kernel.Thread, dst []int) {
	v := t.Local()
	for range t.Subgroup() {
		v = kernel.ShuffleDown(t, v, 1)
	}
	t.Barrier()
	if t.Any(t.Local() == 40) {
		v = kernel.Shuffle(t, v, 3)
	}
	dst[t.Index()] = v
}

func TestSubgroupsUnderControlFlow(t *testing.T) {
	steps := tabulate(64, func(i int) int { return i * i % 11 })
	want := tabulate(64, func(i int) (w [2]uint32) {
		w[0] = uint32(steps[i^1] * (steps[i^1] + 1) / 2)
		for lane, n := range steps[i&^31:][:32] {
			w[1] |= uint32(bit(n >= steps[i])) << lane
		}
		return w
	})
	checkEach(t, "lanes differ", gander.Range(64), regroup, in(steps), out(want))

	checkEach(t, "subgroups differ", gander.Range(128).Group(128), alternate, out(tabulate(128, func(i int) int {
		if i/32 == 1 {
			return 32 + 3 + 1
		}
		return min(i+i/32, i|31)
	})))
}
