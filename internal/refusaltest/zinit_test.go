package refusaltest

import (
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
)

var (
	filledLate  [4]int
	earlyLaunch error
)

func readLate(t kernel.Thread) { _ = 1 / filledLate[t.Index()] }

// This file's name sorts last, so that the package has been registered by now.
func init() {
	dev, err := gander.Open("go")
	if earlyLaunch = err; err == nil {
		earlyLaunch = gander.Launch(dev, gander.Range(1), readLate) //gander:novet as the error is wanted
	}
}

func init() { filledLate[0] = 1 }

func TestLaunchBeforeATableIsFilled(t *testing.T) {
	const want = "zinit_test.go:15:42: kernel readLate cannot use filledLate while its package is being initialised, " +
		"as an init function changes it; launch later, or pass it as an argument"
	if earlyLaunch == nil || earlyLaunch.Error() != want {
		t.Errorf("got %v\nwant %s", earlyLaunch, want)
	}
}
