package devicetest

import (
	"embed"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	_ "github.com/gander-gpu/gander/internal/device/cpu/cpusets"
	_ "github.com/gander-gpu/gander/internal/interp/interpdevice"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

var backends = []*backend{
	{name: "go", reportsDeadlock: true},
	{name: "interp"},
	{name: "interp:75", onRequest: true},
	{name: "interp:80", onRequest: true},
	{name: "interp:120", onRequest: true},
	{name: "avx512", optional: true, huge: true},
	{name: "avx2", optional: true, huge: true},
	{name: "cuda", optional: true, huge: true},
}

type backend struct {
	name            string
	optional        bool // needs hardware that a machine may lack
	onRequest       bool // runs only if GANDER_TEST_DEVICES names it
	huge            bool // has the speed and memory for 2^32 items
	reportsDeadlock bool // tells where items wait at different barriers

	// One device serves all tests, so that each kernel compiles once. They do not run in parallel.
	dev *gander.Device
	err error
}

// chosen returns the devices that the environment restricts the run to, if it does.
func chosen() []string {
	return strings.FieldsFunc(os.Getenv("GANDER_TEST_DEVICES"), func(r rune) bool { return r == ',' || r == ' ' })
}

// each runs test on every device.
func each(t *testing.T, test func(t *testing.T, dev *gander.Device)) {
	t.Helper()
	eachBackend(t, func(t *testing.T, b *backend) { test(t, b.dev) })
}

// eachBackend is [each] for a test that depends on what a back end can do.
func eachBackend(t *testing.T, test func(t *testing.T, b *backend)) {
	t.Helper()
	names := chosen()
	for _, name := range names {
		if !slices.ContainsFunc(backends, func(b *backend) bool { return b.name == name }) {
			t.Fatalf("GANDER_TEST_DEVICES names %q, which is not in the suite", name)
		}
	}
	for _, b := range backends {
		if (len(names) > 0 || b.onRequest) && !slices.Contains(names, b.name) {
			continue
		}
		t.Run(b.name, func(t *testing.T) {
			if b.dev == nil && b.err == nil {
				b.dev, b.err = gander.Open(b.name)
			}
			if b.err != nil && b.optional && len(names) == 0 {
				t.Skip(b.err)
			}
			must(t, b.err)
			t.Cleanup(func() {
				// This also keeps a failed test's panic from the next test.
				if err := b.dev.Sync(); err != nil {
					t.Errorf("the test left an error behind: %v", err)
				}
			})
			test(t, b)
		})
	}
}
