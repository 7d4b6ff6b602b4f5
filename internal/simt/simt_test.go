package simt

import (
	"errors"
	"fmt"
	"math/bits"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
)

func line(n, group int) Grid { return Grid{[3]int{1, 1, n}, [3]int{1, 1, group}} }

func run(g Grid, cooperative bool, body func(*Item)) Result {
	return Run(g, cooperative, func(it *Item) func() { return func() { body(it) } })
}

func bothWays(t *testing.T, test func(t *testing.T, cooperative bool)) {
	t.Run("calls", func(t *testing.T) { test(t, false) })
	t.Run("coroutines", func(t *testing.T) { test(t, true) })
}

func here() int {
	_, _, n, _ := runtime.Caller(1)
	return n
}

func TestEachItemRunsOnce(t *testing.T) {
	grids := []Grid{
		line(0, 256), line(1, 1), line(1000, 7), line(5000, 1024),
		{[3]int{1, 0, 3}, [3]int{1, 2, 2}},
		{[3]int{1, 37, 53}, [3]int{1, 16, 16}},
		{[3]int{7, 11, 43}, [3]int{2, 3, 5}},
	}
	bothWays(t, func(t *testing.T, cooperative bool) {
		for _, g := range grids {
			runs := make([]int, volume(g.Extent))
			run(g, cooperative, func(it *Item) {
				runs[it.rowMajor()]++
				for axis, i := range it.Index {
					if it.Group[axis] != i/g.Group[axis] || it.Local[axis] != i%g.Group[axis] {
						t.Errorf("%v: item %v is %v of group %v", g, it.Index, it.Local, it.Group)
					}
				}
				if unflatten(it.LocalIndex, g.Group) != it.Local {
					t.Errorf("%v: %v has local index %d", g, it.Local, it.LocalIndex)
				}
			})
			if i := slices.IndexFunc(runs, func(n int) bool { return n != 1 }); i >= 0 {
				t.Errorf("%v: item %d ran %d times", g, i, runs[i])
			}
		}
	})
}

func TestLowestPanic(t *testing.T) {
	var none []int
	tests := []struct {
		fail    func(i int)
		line    int
		message string
	}{
		{func(i int) { none[i] = 1 }, here(), "runtime error: index out of range [1500] with length 0"},
		{func(i int) { bits.Div64(0, 1, uint64(len(none))) }, here(), "runtime error: integer divide by zero"},
		{func(i int) { _ = slices.Max(none) }, here(), "slices.Max: empty list"},
		{func(i int) { panic(i) }, here(), "1500"},
		{func(i int) { panic(errors.New("no")) }, here(), "no"},
		{func(i int) { panic(&Panic{File: "simt_test.go", Line: 1, Message: "own"}) }, 1, "own"},
	}
	bothWays(t, func(t *testing.T, cooperative bool) {
		for _, test := range tests {
			var survivors atomic.Int32
			r := run(line(5000, 64), cooperative, func(it *Item) {
				if i := it.Index[2]; i > 0 && i%1500 == 0 {
					test.fail(i)
				}
				survivors.Add(1)
			})
			if want := (Panic{1500, "simt_test.go", test.line, test.message}); r.Panic == nil || *r.Panic != want {
				t.Errorf("got %+v, want %+v", r.Panic, want)
			}
			if n := survivors.Load(); n != 4997 {
				t.Errorf("%d items finished, want 4997", n)
			}
		}
	})
}

func TestLinesAreInItemOrder(t *testing.T) {
	r := run(Grid{[3]int{1, 50, 50}, [3]int{1, 8, 8}}, true, func(it *Item) {
		it.Print("before")
		it.Barrier(1)
		it.Print("after")
	})
	var want []Line
	for i := range 2500 {
		want = append(want, Line{i, "before"}, Line{i, "after"})
	}
	if !slices.Equal(r.Lines, want) {
		t.Errorf("got %d lines out of order, want %d in order", len(r.Lines), len(want))
	}
}

func TestSharedIsPerGroupAndSite(t *testing.T) {
	bothWays(t, func(t *testing.T, cooperative bool) {
		run(line(3000, 10), cooperative, func(it *Item) {
			a, b := Shared[int](it, 1, 3), Shared[int](it, 2, 3)
			if cap(a) != 3 || a[2] != it.LocalIndex || b[2] != -it.LocalIndex {
				t.Errorf("item %d sees %v and %v", it.Index[2], a, b)
			}
			a[2]++
			b[2]--
		})
	})
}

func TestOnlyLiveItemsTakePart(t *testing.T) {
	const n = 2077
	live := func(i int) bool { return i < n && i%3 != 0 && i%7 != 1 }
	r := run(line(n, 96), true, func(it *Item) {
		i := it.Index[2]
		if i%3 == 0 {
			return
		}
		if i%7 == 1 {
			panic("gone")
		}
		it.Barrier(1)
		var want uint32
		for lane := range 32 {
			source := i&^31 + lane
			if live(source) {
				want |= 1 << lane
			} else {
				source = i
			}
			if got := Shuffle(it, 2, 100*i+lane, lane-64); got != 100*source+lane {
				t.Errorf("item %d got %d from lane %d", i, got, lane)
			}
		}
		if got := it.Ballot(3, i%2 == 0); got != want&0x55555555 {
			t.Errorf("item %d: ballot %#x, want %#x", i, got, want&0x55555555)
		}
	})
	if r.Panic == nil || r.Panic.Item != 1 {
		t.Errorf("got %+v, want item 1's panic", r.Panic)
	}
}

func TestDifferentWaitsAreReported(t *testing.T) {
	first := here() + 1
	barrier := func(it *Item) { it.Barrier(Site()) }
	ballot := func(it *Item) { it.Ballot(Site(), true) }
	tests := []struct {
		low, high func(*Item)
		split     int
		message   string
		lines     [2]int
	}{
		{barrier, barrier, 5, "items of one group wait at different barriers", [2]int{first, first}},
		{barrier, barrier, 32, "items of one group wait at different barriers", [2]int{first, first}},
		{ballot, ballot, 5, "items of one subgroup wait at different subgroup operations", [2]int{first + 1, first + 1}},
		{barrier, ballot, 5, "items of one subgroup wait at a barrier and at a subgroup operation", [2]int{first, first + 1}},
	}
	for _, test := range tests {
		var finished atomic.Int32
		r := run(line(192, 64), true, func(it *Item) {
			if it.Group[2] == 1 && it.LocalIndex < test.split {
				test.low(it)
			} else {
				test.high(it)
			}
			if it.Group[2] != 1 {
				finished.Add(1)
			}
		})
		message := fmt.Sprintf("%s (simt_test.go:%d and simt_test.go:%d)", test.message, test.lines[0], test.lines[1])
		if want := (Panic{64, "simt_test.go", test.lines[0], message}); r.Panic == nil || *r.Panic != want {
			t.Errorf("got %+v, want %+v", r.Panic, want)
		}
		if n := finished.Load(); n != 128 {
			t.Errorf("%d items of other groups finished, want 128", n)
		}
	}
}

func TestLocateNamesSites(t *testing.T) {
	r := Run(line(2, 2), true, func(it *Item) func() {
		it.Locate = func(site uintptr) (string, int) { return "a.go", int(site) }
		return func() { it.Barrier(uintptr(10 + 4*it.LocalIndex)) }
	})
	want := Panic{0, "a.go", 10, "items of one group wait at different barriers (a.go:10 and a.go:14)"}
	if r.Panic == nil || *r.Panic != want {
		t.Errorf("got %+v, want %+v", r.Panic, want)
	}
}

func BenchmarkItem(b *testing.B) { run(line(b.N, 256), false, func(*Item) {}) }

func BenchmarkBarrier(b *testing.B) {
	run(line(b.N, 256), true, func(it *Item) { it.Barrier(Site()) })
}
