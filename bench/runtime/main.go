// Command runtime times transfers beside PyTorch and CUDA C, as package harness does, and then graphs,
// streams, waits and the collection of dropped arrays, each beside the plain way to do the same.
// The flag -run knows those together as "streams".
package main

import (
	"embed"
	"flag"
	"fmt"
	"log"
	"regexp"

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
	if !regexp.MustCompile(flag.Lookup("run").Value.String()).MatchString("streams") { // the harness has checked it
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
