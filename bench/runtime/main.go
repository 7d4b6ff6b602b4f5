// Command runtime times transfers beside PyTorch and CUDA C, as package harness does, and then graphs,
// streams, waits and the collection of dropped arrays, each beside the plain way to do the same.
package main

import (
	"embed"
	"flag"
	"fmt"
	"log"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/bench/internal/harness"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

func main() {
	var name string
	harness.Main(func(dev *gander.Device) harness.Suite {
		name = dev.Name()
		return transfers()
	})
	if flag.Lookup("run").Value.String() != "" {
		return
	}
	fmt.Println()
	for _, measure := range []func(*gander.Device) error{replay, overlap, readBesideWork, manyWaiters, neverFreeing} {
		dev, err := gander.Open(name)
		if err == nil {
			err = measure(dev)
		}
		if err == nil {
			err = dev.Close()
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
