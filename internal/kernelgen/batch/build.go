package batch

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/gander-gpu/gander/internal/kernelgen"
)

// module is the path of the temporary module. It lies under Gander's to see the internal packages.
const module = kernelgen.Module + "/randomkernels"

// packageSize keeps the Go compiler's memory small, and gives it packages to compile side by side.
const packageSize = 100

// Generate returns the kernels of n seeds, from first on.
func Generate(first uint64, n int) []*kernelgen.Kernel {
	kernels := make([]*kernelgen.Kernel, n)
	for i := range kernels {
		kernels[i] = kernelgen.Generate(first + uint64(i))
	}
	return kernels
}

// Build writes the program that tests kernels to the file program.
func Build(program string, kernels []*kernelgen.Kernel) error {
	program, err := filepath.Abs(program)
	if err != nil {
		return err
	}
	files, err := moduleFiles(kernels)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "gander-fuzz-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // A leftover temporary folder does no harm.
	if err := os.CopyFS(dir, files); err != nil {
		return err
	}
	// Unoptimised kernels compile faster, and are the plainest statement of what Go means.
	_, err = goCommand(dir, "build", "-mod=mod", "-buildvcs=false", "-ldflags=-s -w",
		"-gcflags="+module+"/...=-N -l -dwarf=false", "-o", program)
	return err
}

// goCommand runs the go command in dir, for the processor that defines Gander's results.
func goCommand(dir string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GOAMD64=v1", "GOWORK=off", "CGO_ENABLED=0", "GOGC=400")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

const (
	goMod = `module %[1]s

go 1.26.0

require %[2]s v0.0.0

replace %[2]s => %[3]q
`
	mainFile = `package main

import (
	"%[1]s/internal/kernelgen/compare"
%[2]s)

func main() { compare.Main() }
`
	indexFile = `package kernels

import (
	"embed"

	"%[1]s"
	"%[1]s/internal/kernelgen/compare"
)

//go:embed *.go
var source embed.FS

func init() {
	gander.Register(source)
%[2]s}
`
)

// moduleFiles returns the source of the program.
func moduleFiles(kernels []*kernelgen.Kernel) (fstest.MapFS, error) {
	root, err := goCommand("", "list", "-m", "-f", "{{.Dir}}", kernelgen.Module)
	if err != nil {
		return nil, err
	}
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{"go.sum": {Data: sums}}
	write := func(name, format string, args ...any) {
		files[name] = &fstest.MapFile{Data: fmt.Appendf(nil, format, args...)}
	}
	var imports strings.Builder
	for chunk := range slices.Chunk(kernels, packageSize) {
		dir := chunk[0].Name
		var index strings.Builder
		for _, k := range chunk {
			write(dir+"/"+k.Name+".go", "%s", k.Source())
			fmt.Fprintf(&index, "\tcompare.Add(%d, %q, %s)\n", k.Seed, k.Name, k.Name)
		}
		write(dir+"/index.go", indexFile, kernelgen.Module, &index)
		fmt.Fprintf(&imports, "\t_ %q\n", module+"/"+dir)
	}
	write("main.go", mainFile, kernelgen.Module, &imports)
	write("go.mod", goMod, module, kernelgen.Module, root)
	return files, nil
}
