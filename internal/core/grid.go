package core

import (
	"errors"
	"fmt"
	"math/bits"
)

// Limits on a grid.
const (
	MaxGroupSize = 1024
	MaxItems     = 1 << 47
)

// The group that Gander picks has defaultGroupSize items, in rows of at most defaultWidth if it has several.
const (
	defaultGroupSize = 256
	defaultWidth     = 64
)

// Grid is a range of items and its division into groups. Lower ranks are padded with leading ones.
type Grid struct {
	extent, group [3]int
	rank          int
	err           error
}

func padded(sizes []int) [3]int {
	switch len(sizes) {
	case 1:
		return [3]int{1, 1, sizes[0]}
	case 2:
		return [3]int{1, sizes[0], sizes[1]}
	}
	return [3]int(sizes)
}

// Range makes a grid with the default groups.
func Range(sizes []int) Grid {
	if len(sizes) < 1 || len(sizes) > 3 {
		return Grid{err: fmt.Errorf("gander: a range has 1, 2 or 3 sizes, not %d", len(sizes))}
	}
	g := Grid{extent: padded(sizes), rank: len(sizes)}
	if min(g.extent[0], g.extent[1], g.extent[2]) < 0 {
		g.err = fmt.Errorf("gander: the range %s has a negative size", g.describe(g.extent))
	} else if float64(g.extent[0])*float64(g.extent[1])*float64(g.extent[2]) > MaxItems {
		g.err = fmt.Errorf("gander: the range %s has more than 2^47 items", g.describe(g.extent))
	}
	g.group = defaultGroup(g.extent)
	return g
}

func (g Grid) describe(sizes [3]int) string { return fmt.Sprint(sizes[3-g.rank:]) }

// defaultGroup depends on the range alone, so that a kernel which looks at its group gives the same
// answer on every device.
func defaultGroup(extent [3]int) [3]int {
	log2 := func(n, most int) int { return bits.Len(uint(min(max(n, 1), most) - 1)) }
	x := log2(extent[2], defaultWidth)
	y := log2(extent[1], defaultGroupSize>>x)
	z := log2(extent[0], defaultGroupSize>>(x+y))
	return [3]int{1 << z, 1 << y, defaultGroupSize >> (y + z)}
}

// Group gives the grid with other groups.
func (g Grid) Group(sizes []int) Grid {
	switch {
	case g.Err() != nil:
		return g
	case len(sizes) != g.rank:
		g.err = fmt.Errorf("gander: the range %s needs a group with %d sizes, not %d", g.describe(g.extent), g.rank, len(sizes))
		return g
	}
	g.group = padded(sizes)
	z, y, x := g.group[0], g.group[1], g.group[2]
	if min(z, y, x) < 1 || max(z, y, x) > MaxGroupSize || z*y*x > MaxGroupSize {
		g.err = fmt.Errorf("gander: the group %s must have positive sizes and at most %d items", g.describe(g.group), MaxGroupSize)
	}
	return g
}

// Err tells what is wrong with the grid.
func (g *Grid) Err() error {
	if g.rank == 0 && g.err == nil {
		return errors.New("gander: the grid is the zero Grid; make one with Range")
	}
	return g.err
}

func (g *Grid) empty() bool { return min(g.extent[0], g.extent[1], g.extent[2]) == 0 }
