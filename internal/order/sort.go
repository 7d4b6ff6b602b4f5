package order

import (
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/num"
)

// Sort is [SortFunc] for keys that are numbers. It sorts long rows by radix.
func Sort[K num.Real, V any](p *fuse.Plan, d Direction, out Pairs[K, V]) error {
	switch dev, rows, n := (*core.Device)(p.Device()), p.Len(rowBand), p.Len(columnBand); {
	case rows > 0 && n >= minHostRow && dev.OnHost():
		if dev.Info().Vectors && n <= maxCountedRow[K]() {
			return sortByCounting(p, d, out)
		}
		return sortOnHost(p, d, out)
	case rows == 0 || n <= MaxTile || pairSize[K, V]() > maxRadixPair:
		return SortFunc(p, comparison[K](d), out)
	case n < maxNarrowRow:
		return sortByRadix[uint32](p, d, out)
	}
	return sortByRadix[uint64](p, d, out)
}
