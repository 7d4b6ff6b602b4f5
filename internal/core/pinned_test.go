package core

import (
	"errors"
	"runtime"
	"testing"

	"github.com/gander-gpu/gander/internal/device/host"
)

func TestPinReclaimsBeforeItFails(t *testing.T) {
	d, err := Open("go")
	if err != nil {
		t.Fatal(err)
	}
	const size = 4096
	d.pinned.size = host.Installed()/2 - size // there is room for one
	for _, letGo := range []func(*Pinned){(*Pinned).Free, func(*Pinned) {}, (*Pinned).Free} {
		p, err := d.Pin(size)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := d.Pin(size); !errors.Is(err, ErrOutOfMemory) {
			t.Errorf("pinning past the limit gave %v", err)
		}
		runtime.KeepAlive(p)
		letGo(p)
	}
	if err := d.Close(); err != nil {
		t.Error(err)
	}
}
