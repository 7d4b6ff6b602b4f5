package devicetest

import (
	"embed"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/testdevice"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

type backend = testdevice.Backend

// each runs test on every device.
func each(t *testing.T, test func(t *testing.T, dev *gander.Device)) {
	t.Helper()
	testdevice.Each(t, test)
}

// eachBackend is [each] for a test that depends on what a back end can do.
func eachBackend(t *testing.T, test func(t *testing.T, b *backend)) {
	t.Helper()
	testdevice.EachBackend(t, test)
}
