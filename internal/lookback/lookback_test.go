package lookback_test

import (
	"embed"
	"errors"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/lookback"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/kernel"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// line is the map x -> a*x + b. Composing such maps does not commute.
type line struct{ a, b uint8 }

func compose(f, g line) line { return line{f.a * g.a, f.b*g.a + g.b} }

func lineOf(tile, column int) line { return line{uint8(2*tile + 3), uint8(tile>>3 + column)} }

const groupSize, columns = 4, 3

func composeTiles(t kernel.Thread, zeros []uint64, failing int, out []line) {
	tile := lookback.Ticket(t, &zeros[0])
	if tile == failing {
		panic("no total")
	}
	before := lookback.Before(t, zeros[1:], tile, columns, line{3, 1}, lineOf(tile, t.Local()), compose)
	if t.Local() < columns {
		out[tile*columns+t.Local()] = before[t.Local()]
	}
}

func run(dev *gander.Device, tiles, failing int) ([]line, error) {
	zeros := lookback.Borrow(dev, 1+lookback.Words[line](tiles, columns))
	defer zeros.Return()
	out := array.Zeros[line](dev, tiles*columns)
	if err := gander.Launch(dev, gander.Range(tiles*groupSize).Group(groupSize), composeTiles, zeros, failing, out); err != nil {
		return nil, err
	}
	return out.Read()
}

func TestBefore(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		var panicked *gander.PanicError
		if _, err := run(dev, 1100, 40); !errors.As(err, &panicked) || panicked.Message != "no total" || dev.Sync() == nil {
			t.Fatalf("after a panic in a tile: %v", err)
		}
		for _, tiles := range []int{1, 33, 2200} {
			got, err := run(dev, tiles, -1)
			if err != nil {
				t.Fatal(err)
			}
			for column := range columns {
				want := line{3, 1}
				for tile := range tiles {
					if got[tile*columns+column] != want {
						t.Fatalf("tile %d of %d, column %d: got %v, want %v", tile, tiles, column, got[tile*columns+column], want)
					}
					want = compose(want, lineOf(tile, column))
				}
			}
		}
	})
}

func dirty(t kernel.Thread, zeros, seen []uint64) {
	i := t.Index() * (len(zeros) - 1) / (t.Size() - 1)
	kernel.AtomicOr(&seen[0], kernel.AtomicSwap(&zeros[i], 1))
}

func TestBorrowedWordsAreZero(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		seen := array.Zeros[uint64](dev, 1)
		for _, n := range []int{64, 65, 100_000, 100_000, 100_000, 100_000, 100_000, 300_000, 300_000, 64} {
			zeros := lookback.Borrow(dev, n)
			if err := gander.Launch(dev, gander.Range(64), dirty, zeros, seen); err != nil {
				t.Fatal(err)
			}
			zeros.Return()
		}
		if got, err := seen.Item(); got != 0 || err != nil {
			t.Errorf("got %d, %v", got, err)
		}
	})
}
