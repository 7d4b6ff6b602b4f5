package selftest

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/testdevice"
)

func reference(t *testing.T) *gander.Device {
	t.Helper()
	dev, err := gander.Open("go")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = dev.Close() })
	return dev
}

func TestEveryDevicePasses(t *testing.T) {
	if os.Getenv("GANDER_TEST_DEVICES") == "" {
		t.Skip("it takes seconds on each device; name them in GANDER_TEST_DEVICES")
	}
	want := reference(t)
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) {
		if b.Name == "go" || strings.HasPrefix(b.Name, "interp") {
			t.Skip("the device is the reference, or too slow")
		}
		for _, c := range Cases() {
			if err := c.Check(b.Dev, want, 5*time.Minute); err != nil {
				t.Errorf("%s: %v", c.Name, err)
			}
		}
	})
}

func TestFailures(t *testing.T) {
	dev, want, release := reference(t), reference(t), make(chan struct{})
	defer close(release)
	for text, run := range map[string]func() (outcome, error){
		"2 of 3 results differ; the first is number 1\ngot  5\nwant 2": func() (outcome, error) { return outcomeOf([]int{1, 5, 6}, nil) },
		"it gave 1 results, and go gives 3":                            func() (outcome, error) { return outcomeOf([]int{1}, nil) },
		"broken":                                                       func() (outcome, error) { return outcome{}, errors.New("broken") },
		"it did not end in 1ms":                                        func() (outcome, error) { <-release; return outcome{}, errors.New("late") },
	} {
		c, patience := Case{run: func(d *gander.Device) (outcome, error) {
			if d == dev {
				return run()
			}
			return outcomeOf([]int{1, 2, 3}, nil)
		}}, time.Minute
		if strings.HasSuffix(text, "1ms") {
			patience = time.Millisecond
		}
		if err := c.Check(dev, want, patience); err == nil || err.Error() != text {
			t.Errorf("got %v, want %s", err, text)
		}
	}
}
