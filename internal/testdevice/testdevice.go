// Package testdevice lists the devices on which every suite of tests runs. A back end joins them all
// with one line in its table.
//
// Set GANDER_TEST_DEVICES to a list such as "go,cuda" to test only those devices, and to fail if one
// is absent.
package testdevice

import (
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
	_ "github.com/gander-gpu/gander/internal/device/cpu/cpusets"       // adds its devices
	_ "github.com/gander-gpu/gander/internal/device/opencl/opencltest" // adds its devices
	_ "github.com/gander-gpu/gander/internal/interp/interpdevice"      // adds its devices
	"github.com/gander-gpu/gander/internal/trial"
	_ "github.com/gander-gpu/gander/internal/wave" // adds its devices
)

var backends = []*Backend{
	{Name: "go", ReportsDeadlock: true},
	{Name: "interp"},
	{Name: "interp:75", onRequest: true},
	{Name: "interp:80", onRequest: true},
	{Name: "interp:120", onRequest: true},
	{Name: "interp-spirv", onRequest: true},
	{Name: "wave:32", onRequest: true},
	{Name: "wave:64", onRequest: true},
	{Name: "avx512", optional: true, Huge: true},
	{Name: "avx2", optional: os.Getenv("CI") != "true" || runtime.GOARCH != "amd64", Huge: true},
	{Name: "cuda", optional: true, Huge: true},
	{Name: "hip", optional: true, Huge: true},
	{Name: "opencl-checked", onRequest: true, Huge: true},
	{Name: "opencl-gpu", onRequest: true},
	{Name: "opencl-bare", onRequest: true},
}

// Backend is a device of the table, with what it can do.
type Backend struct {
	Name            string
	optional        bool // needs hardware that a machine may lack
	onRequest       bool // runs only if GANDER_TEST_DEVICES names it
	Huge            bool // has the speed and memory for 2^32 items
	ReportsDeadlock bool // tells where items wait at different barriers

	// One device serves all tests, so that each kernel compiles once. They do not run in parallel.
	Dev *gander.Device
	err error
}

// Each runs test on every device.
func Each(t *testing.T, test func(t *testing.T, dev *gander.Device)) {
	t.Helper()
	EachBackend(t, func(t *testing.T, b *Backend) { test(t, b.Dev) })
}

// EachBackend is [Each] for a test that depends on what a back end can do.
func EachBackend(t *testing.T, test func(t *testing.T, b *Backend)) {
	t.Helper()
	names := trial.Chosen()
	for _, name := range names {
		if !slices.ContainsFunc(backends, func(b *Backend) bool { return b.Name == name }) {
			t.Fatalf("GANDER_TEST_DEVICES names %q, which is not in the suite", name)
		}
	}
	for _, b := range backends {
		if (len(names) > 0 || b.onRequest) && !slices.Contains(names, b.Name) {
			continue
		}
		t.Run(b.Name, func(t *testing.T) {
			if b.Dev == nil && b.err == nil {
				b.Dev, b.err = gander.Open(b.Name)
				b.Huge = b.Huge && (*core.Device)(b.Dev).Info().Memory >= 20<<30
			}
			if b.err != nil && b.optional && len(names) == 0 {
				t.Skip(b.err)
			}
			if b.err != nil {
				t.Fatal(b.err)
			}
			t.Cleanup(func() {
				// This also keeps a failed test's panic from the next test.
				if err := b.Dev.Sync(); err != nil {
					t.Errorf("the test left an error behind: %v", err)
				}
			})
			test(t, b)
		})
	}
}
