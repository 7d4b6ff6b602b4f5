package arrays

import (
	"testing"

	"github.com/gander-gpu/gander"
)

func TestDrawnCasesPassTheirChecks(t *testing.T) {
	dev, err := gander.Open("")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range casesOf(draw(1, 2*len(drawable), 1000, 3000)) {
		if err := c.Check(dev); err != nil {
			t.Errorf("%s: %v", c.Name, err)
		}
	}
}
