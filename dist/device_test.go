package dist

import (
	"errors"
	"testing"

	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/plain"
)

func init() {
	core.AddDriver("three", func(card int) (device.Device, error) {
		if card >= 3 {
			return nil, errors.New("no such card")
		}
		return plain.Open()
	})
}

func TestLocalRanksTakeCardsInTurn(t *testing.T) {
	for _, c := range []struct {
		name  string
		local int
		want  string
	}{{"three", 0, "three"}, {"three", 2, "three:2"}, {"three", 3, "three:0"}, {"three", 7, "three:1"}, {"three:1", 2, "three:1"}, {"go", 5, "go"}} {
		t.Setenv("GANDER_DEVICE", c.name)
		dev, err := (&Job{size: 8, local: c.local}).OpenDevice()
		if err != nil || dev.Name() != c.want || dev.Close() != nil {
			t.Errorf("with %s, local rank %d got %q and %v, want %s", c.name, c.local, dev.Name(), err, c.want)
		}
	}
}
