package core

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/faulty"
	"github.com/gander-gpu/gander/internal/ir"
)

// suspect is a kind of device that comes before all others.
type suspect struct {
	version string
	divides ir.Op
}

func installCard(t *testing.T) *suspect {
	t.Helper()
	c, before := &suspect{version: "1.0", divides: ir.FMul}, drivers
	open := func(int) (device.Device, error) { return faulty.Open(c.version, ir.FDiv, c.divides) }
	if dev, err := open(0); err != nil || dev.Close() != nil {
		t.Skip(err)
	}
	drivers = append([]driver{{name: "card", open: open}}, drivers...)
	t.Cleanup(func() { drivers = before })
	t.Setenv("GANDER_DEVICE", "")
	t.Setenv("GANDER_CACHE", t.TempDir())
	return c
}

// picked tells whether a new program's Open("") would give the card.
func picked(t *testing.T) bool {
	t.Helper()
	verdicts.Clear()
	d, err := Open("")
	if err == nil {
		err = d.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	return d.Name() == "card"
}

func TestWrongDeviceIsPassedOverAndRefusedByName(t *testing.T) {
	installCard(t)
	if picked(t) {
		t.Error("Open picked a card that cannot divide")
	}
	if _, err := Open("card"); err == nil || !strings.Contains(err.Error(), "first-use check: x / y gave") {
		t.Errorf("by name, Open gave %v", err)
	}
}

func TestVerdictLastsAsLongAsTheDriver(t *testing.T) {
	c := installCard(t)
	for _, step := range []struct {
		suspect
		want bool
	}{
		{suspect{"1.0", ir.FMul}, false},
		{suspect{"1.0", ir.FDiv}, false}, // not checked again
		{suspect{"1.1", ir.FDiv}, true},
		{suspect{"1.1", ir.FMul}, true}, // nor here
		{suspect{"1.2", ir.FMul}, false},
	} {
		if *c = step.suspect; picked(t) != step.want {
			t.Errorf("with %+v, picked is %v", *c, !step.want)
		}
	}
}

func TestRecheckReplacesAVerdict(t *testing.T) {
	c := installCard(t)
	picked(t)
	c.divides = ir.FDiv
	d, err := OpenUnchecked("card")
	if err != nil {
		t.Fatal(err)
	}
	if d.Trusted() == nil || d.Recheck() != nil || d.Close() != nil || !picked(t) {
		t.Error("the card has not gone from failed to passed")
	}
}

func TestDamagedVerdictIsNoPass(t *testing.T) {
	installCard(t)
	picked(t)
	files, _ := filepath.Glob(filepath.Join(os.Getenv("GANDER_CACHE"), "devices", "*"))
	if len(files) == 0 {
		t.Fatal("no verdict was kept")
	}
	for _, file := range files {
		text, _ := os.ReadFile(file)
		key, _, _ := strings.Cut(string(text), "\n")
		if err := os.WriteFile(file, []byte(key+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if picked(t) {
		t.Error("a file that is cut short passed the card")
	}
}
