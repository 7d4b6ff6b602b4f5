// Package streams is the suite of the runtime: transfers beside PyTorch and CUDA C, and then graphs,
// streams, waits and the collection of dropped arrays, each beside the plain way to do the same.
package streams

import (
	"embed"
	"errors"
	"io"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/bench/internal/harness"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// Suite gives nothing for a device that is not a GPU.
func Suite(dev *gander.Device) harness.Suite {
	if !harness.OnGPU(dev) {
		return harness.Suite{}
	}
	s := transfers()
	s.Name, s.Reports = "streams", []harness.Report{
		apart("graphs", replay), apart("overlap", overlap), apart("requests", readBesideWork),
		apart("waiters", manyWaiters), apart("collection", neverFreeing),
	}
	return s
}

// apart makes a report on another opening of the device, with no streams and no pooled memory.
func apart(name string, measure func(w io.Writer, dev *gander.Device) error) harness.Report {
	return harness.Report{Name: name, Write: func(w io.Writer, shared *gander.Device) error {
		dev, err := gander.Open(shared.Name())
		if err != nil {
			return err
		}
		return errors.Join(measure(w, dev), dev.Close())
	}}
}
