// Amdbuild builds, for AMD cards, the kernels that the test devices of package wave have kept in a folder.
//
//	amdbuild DIR                                with comgr; no kernel of the library may spill
//	amdbuild -llc llc-22 DIR                    with that LLVM
//	amdbuild -llc llc-14 -arch gfx90a DIR       for one processor
//
// It exits with status 1 if a kernel failed.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gander-gpu/gander/internal/target/comgr"
	"github.com/gander-gpu/gander/internal/target/llvm"
)

var (
	llc     = flag.String("llc", "", "build with this `command`, which may have options, and not with comgr")
	only    = flag.String("arch", "", "build only for this `processor`")
	lenient = flag.Bool("may-spill", false, "let the library's kernels spill, as they hold a test's own large functions")
	verbose = flag.Bool("v", false, "say what each kernel uses")
)

func main() {
	flag.Parse()
	if flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	archs := llvm.Tested
	if *only != "" {
		archs = []llvm.Arch{llvm.Arch(*only)}
	}
	var errs []error
	for _, arch := range archs {
		errs = append(errs, buildAll(arch, filepath.Join(flag.Arg(0), string(arch))))
	}
	if err := errors.Join(errs...); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// batchSize is the bytes of text that go into one module, to share the cost of starting LLVM.
const batchSize = 1 << 20

func buildAll(arch llvm.Arch, dir string) error {
	files, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	start := time.Now()
	var errs []error
	var batch []kernel
	size := 0
	for i, file := range files {
		text, err := os.ReadFile(filepath.Join(dir, file.Name()))
		if err != nil {
			return err
		}
		batch, size = append(batch, kernel{strings.TrimSuffix(file.Name(), ".ll"), text}), size+len(text)
		if size >= batchSize || i == len(files)-1 {
			errs, batch, size = append(errs, build(arch, batch)), nil, 0
		}
	}
	fmt.Printf("%s: %d kernels in %.0f s\n", arch, len(files), time.Since(start).Seconds())
	return errors.Join(errs...)
}

// build halves a batch that fails, to name the kernels at fault.
func build(arch llvm.Arch, batch []kernel) error {
	var object []byte
	var err error
	if *llc == "" {
		object, err = comgr.Build(arch, merge(batch))
	} else {
		err = runLLC(arch, merge(batch))
	}
	switch half := len(batch) / 2; {
	case err != nil && half > 0:
		return errors.Join(build(arch, batch[:half]), build(arch, batch[half:]))
	case err != nil:
		return fmt.Errorf("%s/%s: %w", arch, batch[0].name, err)
	case object != nil:
		return checkSpills(arch, object)
	}
	return nil
}

func runLLC(arch llvm.Arch, module []byte) error {
	words := strings.Fields(*llc)
	cmd := exec.Command(words[0], append(words[1:], "-O2", "-mcpu="+string(arch), "-filetype=obj", "-o", os.DevNull)...)
	cmd.Stdin = bytes.NewReader(module)
	log, err := cmd.CombinedOutput()
	if err == nil && len(log) > 0 { // an unknown processor is only a warning
		err = errors.New("it warns")
	}
	if err != nil {
		return fmt.Errorf("%s: %w\n%.1000s", *llc, err, log)
	}
	return nil
}

func checkSpills(arch llvm.Arch, object []byte) error {
	kernels, err := comgr.Describe(object)
	errs := []error{err}
	for _, k := range kernels {
		if *verbose {
			fmt.Printf("%s/%s: %v\n", arch, k.Name, k)
		}
		if !*lenient && strings.HasPrefix(k.Name, "library-") && k.VectorSpills+k.ScalarSpills > 0 {
			errs = append(errs, fmt.Errorf("%s/%s spills: %v", arch, k.Name, k))
		}
	}
	return errors.Join(errs...)
}
