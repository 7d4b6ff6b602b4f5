package testdevice

import (
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
	"github.com/gander-gpu/gander/internal/target"
	"github.com/gander-gpu/gander/internal/target/ptx"
)

// Idle opens a device that compiles kernels for sm_90 and does not run them. It serves to time the
// host's share of an operation and, with GANDER_DUMP, to read its PTX on a machine with no GPU.
func Idle(t testing.TB) *gander.Device {
	t.Helper()
	dev, err := gander.Open("idle")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := dev.Close(); err != nil {
			t.Error(err)
		}
	})
	return dev
}

func init() {
	core.AddDriver("idle", func(int) (device.Device, error) { return idle{host.NewMemory()}, nil })
}

type idle struct{ *host.Memory }

func (d idle) Info() device.Info {
	return device.Info{Model: "runs nothing", Memory: d.Size(), MaxShared: 1 << 17, Queued: true}
}
func (idle) Target() target.Target                { return ptx.Target(90) }
func (d idle) Load([]byte) (device.Kernel, error) { return d, nil }
func (idle) Launch(*device.Launch) error          { return nil }
func (idle) Release()                             {}
func (idle) Close() error                         { return nil }
