// Bench times Gander beside its peers, and checks every result. See docs/performance.md.
//
//	go run ./bench [-device cpu] [-run 'headline/sum'] [-seed 7] [-out results]
package main

import (
	"errors"
	"flag"
	"log"
	"os"
	"regexp"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/bench/internal/arrays"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/bench/internal/kernels"
	"github.com/gander-gpu/gander/bench/internal/networks"
	"github.com/gander-gpu/gander/bench/internal/products"
	"github.com/gander-gpu/gander/bench/internal/streams"
	_ "github.com/gander-gpu/gander/internal/device/cpu/cpusets" // for -device avx2
)

func suites(dev *gander.Device, seed uint64) []harness.Suite {
	return []harness.Suite{
		arrays.Headline(dev), arrays.Reference(dev), arrays.Drawn(dev, seed),
		kernels.Suite(dev), networks.Suite(dev), products.Suite(dev), streams.Suite(dev),
	}
}

func main() {
	log.SetFlags(0)
	played, err := harness.PlayRole(os.Args[1:])
	if !played {
		err = run()
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	var o harness.Options
	device := flag.String("device", "", "the device to time; avx2 and avx512 are cpu with that instruction set")
	seed := flag.Uint64("seed", 1, "draws the shapes, types and layouts of the suite \"drawn\"")
	only := flag.String("run", "", "time only what matches this regular expression, as suite/case;\nthe suites are headline, reference, drawn, kernels, nn, linalg and streams")
	flag.BoolVar(&o.Peers, "peers", true, "time the peers")
	flag.BoolVar(&o.Slow, "compile", false, "time torch.compile too, which takes long to start")
	flag.StringVar(&o.Python, "python", "python3", "an interpreter that has the peers")
	flag.StringVar(&o.Out, "out", "", "a `folder` for the raw figures, the tables and the charts")
	flag.Parse()
	if o.Only, err = regexp.Compile(*only); err != nil {
		return err
	}
	dev, err := gander.Open(*device)
	if err != nil {
		return err
	}
	return errors.Join(harness.Run(os.Stdout, dev, suites(dev, *seed), o), dev.Close())
}
