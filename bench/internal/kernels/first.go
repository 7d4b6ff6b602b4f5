package kernels

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
)

// firstResults starts this program anew in a role, with empty caches and then with the caches that this leaves.
func firstResults(role harness.Role) func(w io.Writer, dev *gander.Device) error {
	return func(w io.Writer, dev *gander.Device) error {
		for range 3 {
			dir, err := os.MkdirTemp("", "gander-bench")
			if err != nil {
				return err
			}
			for _, cache := range []string{"cold", "warm"} {
				cmd, failure := role.Command(dev.Name())
				if failure != nil {
					return failure
				}
				cmd.Env = append(os.Environ(), "GANDER_CACHE="+dir+"/gander", "CUDA_CACHE_PATH="+dir+"/driver")
				out, failure := cmd.CombinedOutput()
				_, _ = fmt.Fprintf(w, "first result, %s: %s", cache, out)
				err = errors.Join(err, failure)
			}
			if err = errors.Join(err, os.RemoveAll(dir)); err != nil {
				return err
			}
		}
		return nil
	}
}

var (
	firstSaxpy   = firstResult("first-saxpy", smallSaxpy)
	firstPicture = firstResult("first-picture", smallPicture)
)

// firstResult is the role that opens a device, and times a job so small that nearly all of it is compilation.
func firstResult(name string, job func(*gander.Device) error) harness.Role {
	return harness.NewRole(name, func(args []string) error {
		start := time.Now()
		dev, err := gander.Open(args[0])
		if err != nil {
			return err
		}
		opening, start := time.Since(start), time.Now()
		err = job(dev)
		fmt.Printf("%.1f ms after the driver's start of %.0f ms\n", micros(time.Since(start))/1000, micros(opening)/1000)
		return err
	})
}

func smallSaxpy(dev *gander.Device) error {
	x, y := array.From(dev, []float32{1, 2, 3}), array.From(dev, []float32{4, 5, 6})
	if err := gander.Launch(dev, gander.Range(3), saxpy, float32(2), x, y); err != nil {
		return err
	}
	got, err := y.Read()
	if err == nil && [3]float32(got) != [3]float32{6, 9, 12} {
		err = fmt.Errorf("saxpy gives %v", got)
	}
	return err
}

func smallPicture(dev *gander.Device) error {
	const n, samples = 8, 2
	spheres := []sphere{{vec{0, 0, 4}, vec{1, 0.2, 0.2}, 1, 0.4}, {vec{0, -101, 4}, vec{0.5, 0.5, 0.5}, 100, 0.2}}
	lights, pixels := []vec{{5, 5, 0}, {-5, 8, 2}}, array.Zeros[uint32](dev, n*n)
	if err := gander.Launch(dev, gander.Range(n, n).Group(1, 64), render, n, samples, array.From(dev, spheres), array.From(dev, lights), pixels); err != nil {
		return err
	}
	got, err := pixels.Read()
	for i, p := range got {
		if want := pixel(spheres, lights, n, samples, i/n, i%n); p != want {
			return fmt.Errorf("pixel %d is %#x, and plain Go gives %#x", i, p, want)
		}
	}
	return err
}
