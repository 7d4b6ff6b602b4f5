// Package demo is the plumbing of the examples: starting up, showing progress and writing pictures.
package demo

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"iter"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gander-gpu/gander"
)

// Main parses the flags and calls run with the device that they name. Operands says what must follow them.
func Main(run func(dev *gander.Device) error, operands ...string) {
	name := flag.String("device", "", "the device's `name`, such as cuda, cpu or go (default $GANDER_DEVICE, or the fastest)")
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, "usage: ", filepath.Base(os.Args[0]), " [flags] ", strings.Join(operands, " "), "\n")
		flag.PrintDefaults()
	}
	if flag.Parse(); flag.NArg() != len(operands) {
		flag.Usage()
		os.Exit(2)
	}
	log.SetFlags(0)
	dev, err := gander.Open(*name)
	if err != nil {
		log.Fatal(err)
	}
	start := time.Now()
	if err := cmp.Or(run(dev), dev.Close()); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v took %v, compiling included\n", dev, time.Since(start).Round(time.Millisecond))
}

// Count defines a flag whose value is a positive integer.
func Count(name string, value int, usage string) *int {
	flag.Func(name, fmt.Sprintf("%s (default %d)", usage, value), func(text string) (err error) {
		if value, err = strconv.Atoi(text); err != nil || value < 1 {
			return errors.New("it must be a positive integer")
		}
		return nil
	})
	return &value
}

// Steps counts from 0 to n-1. If that takes a while, it shows its progress on standard error: in place on
// a terminal, and otherwise as a line now and then.
func Steps(what string, n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		interval, format := 5*time.Second, "%s\n"
		info, err := os.Stderr.Stat()
		terminal := err == nil && info.Mode()&os.ModeCharDevice != 0
		if terminal {
			interval, format = 250*time.Millisecond, "\r%-60s\r"
			defer fmt.Fprintf(os.Stderr, format, "")
		}
		start := time.Now()
		shown := start
		for i := 0; i < n && yield(i); i++ {
			if time.Since(shown) > interval {
				shown = time.Now()
				left := shown.Sub(start) / time.Duration(i+1) * time.Duration(n-i-1)
				fmt.Fprintf(os.Stderr, format, fmt.Sprintf("%s %d of %d, about %v left", what, i+1, n, left.Round(time.Second)))
			}
		}
	}
}
