package gpu

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gander-gpu/gander/internal/headertest"
	"github.com/gander-gpu/gander/internal/native"
	"github.com/gander-gpu/gander/internal/target/comgr"
)

func TestHIPRuntime(t *testing.T) {
	if _, err := native.Open(HIP.libraries...); err != nil {
		if _, err := HIP.Open(0); err == nil || !strings.Contains(err.Error(), "install ROCm") {
			t.Errorf("with no runtime, Open gave %v", err)
		}
		headertest.Lacking(t, err)
	}
	if err := HIP.bind(); err != nil {
		t.Fatal(err)
	}
	if _, err := HIP.library.Func(hipGetProperties); err != nil {
		t.Error(err)
	}
	if err := HIP.start(); err != nil && !strings.Contains(err.Error(), "no ROCm-capable device") {
		t.Errorf("with no card, the runtime's start gave %v", err)
	}
}

func TestNoLibraryIsLoadedWithNoCard(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows its cards as files")
	}
	v := &Vendor{name: "it", install: "install it", nodes: []string{filepath.Join(t.TempDir(), "kfd")}}
	if _, err := v.Open(0); err == nil || !strings.Contains(err.Error(), "needs a card") || v.err != nil {
		t.Errorf("Open gave %v", err)
	}
}

func TestHIPVersion(t *testing.T) {
	if got, err := hipVersion(60342134); got != "HIP 6.3.42134" || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestHIPProperties(t *testing.T) {
	adopt := func(name string) (*card, error) {
		c, p := &card{}, hipProperties{sharedMemPerBlock: 1 << 16}
		copy(p.gcnArchName[:], name)
		return c, c.adopt(&p)
	}
	if _, err := adopt("gfx803"); err == nil || !strings.Contains(err.Error(), "gfx900") {
		t.Errorf("an old card gave %v", err)
	}
	if _, err := comgr.Version(); err != nil {
		headertest.Lacking(t, err)
	}
	c, err := adopt("gfx90a:sramecc+:xnack-")
	if err != nil || c.target != (comgr.Target{Arch: "gfx90a"}) || c.info.MaxShared != 1<<16 {
		t.Errorf("got %v, %+v and %v", c.target, c.info, err)
	}
}
