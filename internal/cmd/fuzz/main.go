// Fuzz compares Gander's devices with plain Go on random kernels. Run it inside Gander's module.
//
//	fuzz -n 20000 cpu interp       test seeds 0 to 19999 on two devices
//	fuzz -n 3000 -build FILE       build a program for a machine without Go: run FILE cuda there
//	fuzz -seed 17 -n 1 -print      print kernel k17, with the lines that panics refer to
//	fuzz -seed 17 -shrink cpu      print as little of k17 as still fails
//
// It exits with status 1 if a kernel failed, and 2 if not all could be tested.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/gander-gpu/gander/internal/kernelgen"
	"github.com/gander-gpu/gander/internal/kernelgen/batch"
)

// programSize is the most kernels that a temporary program holds. It bounds the memory of the linker and of
// drivers that leak, and lets failures show early.
const programSize = 500

var (
	seed   = flag.Uint64("seed", 0, "the first kernel's seed")
	count  = flag.Int("n", 1000, "the number of kernels")
	build  = flag.String("build", "", "only build the test program, into this `file`")
	show   = flag.Bool("print", false, "only print the kernels")
	shrink = flag.Bool("shrink", false, "shrink the first kernel while it fails on the one device given")
)

var errFailed = errors.New("some kernels failed")

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "fuzz:", err)
		if errors.Is(err, errFailed) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

func run(devices []string) error {
	switch {
	case *count < 1:
		return errors.New("-n must be at least 1")
	case *show:
		for _, k := range batch.Generate(*seed, *count) {
			fmt.Print(k.Source())
		}
		return nil
	case *build != "":
		return batch.Build(*build, batch.Generate(*seed, *count))
	case len(devices) == 0 || *shrink && len(devices) > 1:
		return errors.New("name the devices to test after the flags, and only one with -shrink")
	}

	dir, err := os.MkdirTemp("", "gander-fuzz-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // A leftover temporary folder does no harm.
	program := filepath.Join(dir, "kernels.exe")
	if !*shrink {
		return test(program, devices)
	}
	k, report, err := batch.Shrink(program, kernelgen.Generate(*seed), devices[0])
	if err == nil {
		fmt.Printf("%s\n// %s\n", k.Source(), report)
	}
	return err
}

// test builds and runs as many programs as the kernels need.
func test(program string, devices []string) (verdict error) {
	for done := 0; done < *count; done += programSize {
		if err := batch.Build(program, batch.Generate(*seed+uint64(done), min(programSize, *count-done))); err != nil {
			return err
		}
		cmd := exec.Command(program, devices...)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		if err := cmd.Run(); cmd.ProcessState.ExitCode() == 1 {
			verdict = errFailed
		} else if err != nil {
			return fmt.Errorf("testing from seed %d: %w", *seed+uint64(done), err)
		}
	}
	if verdict == nil && *count > programSize {
		fmt.Printf("all %d kernels agree\n", *count)
	}
	return verdict
}
