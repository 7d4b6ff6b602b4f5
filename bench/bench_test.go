package main

import (
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
)

// Benchmark has every case of the command, with no peers, for benchstat. GANDER_DEVICE picks the device.
func Benchmark(b *testing.B) {
	dev, err := gander.Open("")
	if err != nil {
		b.Fatal(err)
	}
	for _, s := range suites(dev, 1) {
		for _, c := range slices.Concat(s.Cases, s.Layouts) {
			b.Run(s.Name+"/"+c.Name, func(b *testing.B) { c.Benchmark(b, dev) })
		}
	}
}
