package gander_test

import (
	"debug/elf"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

var outside = flag.Bool("outside", false, "also build programs in modules of their own")

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

// buildOutside builds a program as a module of its own, stripped, and removes its source.
func buildOutside(t *testing.T, program []byte, flags ...string) string {
	dir, binary := t.TempDir(), filepath.Join(t.TempDir(), "program.exe")
	const gander = "github.com/gander-gpu/gander"
	module := strings.Replace(string(must(os.ReadFile("go.mod"))(t)), gander, "example.com/outside", 1)
	module += "require " + gander + " v0.0.0\nreplace " + gander + " => `" + must(os.Getwd())(t) + "`\n"
	write(t, filepath.Join(dir, "go.mod"), []byte(strings.ReplaceAll(filepath.ToSlash(module), "`", `"`)))
	write(t, filepath.Join(dir, "go.sum"), must(os.ReadFile("go.sum"))(t))
	write(t, filepath.Join(dir, "main.go"), program)
	build := exec.Command("go", append([]string{"build", "-mod=mod", "-trimpath", "-ldflags=-s -w", "-o", binary}, flags...)...)
	build.Dir, build.Env = dir, append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	return binary
}

func programOfTheReadme(t *testing.T) (program []byte, prints string) {
	if !*outside {
		t.Skip("it builds Gander anew; run it with -outside")
	}
	parts := regexp.MustCompile("(?s)```go\r?\n(package main.*?// prints ([^\r\n]*).*?)```").FindSubmatch(must(os.ReadFile("README.md"))(t))
	return parts[1], string(parts[2]) + "\n"
}

func TestStaticBuild(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("it needs ELF and the device cpu")
	}
	program, want := programOfTheReadme(t)
	binary := buildOutside(t, program, "-tags=gander_static")
	file := must(elf.Open(binary))(t)
	if file.Section(".interp") != nil || file.Section(".dynamic") != nil || file.Close() != nil {
		t.Error("the program needs the dynamic linker")
	}
	for device, want := range map[string]string{"cpu": want, "cuda": "built with the tag gander_static"} {
		cmd := exec.Command(binary)
		cmd.Env = append(os.Environ(), "GANDER_CACHE=off", "GANDER_DEVICE="+device)
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("on %s it prints %q, want %q", device, out, want)
		}
	}
}

// TestProgramOfTheReadme also puts the cache on disk through what can befall it.
func TestProgramOfTheReadme(t *testing.T) {
	program, want := programOfTheReadme(t)
	binary := buildOutside(t, program)
	run := func(state, cache string) {
		t.Helper()
		cmd := exec.Command(binary)
		cmd.Env = append(os.Environ(), "GANDER_CACHE="+cache, "GANDER_DUMP=")
		if out, err := cmd.CombinedOutput(); err != nil || string(out) != want {
			t.Fatalf("with %s: %v, printing %q, want %q", state, err, out, want)
		}
	}
	cache := t.TempDir()
	run("an empty cache", cache)
	entries := map[string][]byte{}
	for _, name := range must(fs.Glob(os.DirFS(cache), "*/*"))(t) {
		path := filepath.Join(cache, name)
		entries[path] = must(os.ReadFile(path))(t)
	}
	if len(entries) == 0 {
		t.Fatal("nothing was cached")
	}
	run("a warm cache", cache)
	for state, damage := range map[string]func([]byte) []byte{
		"empty files":   func([]byte) []byte { return nil },
		"files cut off": func(data []byte) []byte { return data[:len(data)-1] },
		"a changed bit": func(data []byte) []byte { return append(append([]byte{}, data[:len(data)-1]...), data[len(data)-1]^1) },
	} {
		for path, data := range entries {
			write(t, path, damage(data))
		}
		run(state, cache)
		for path, data := range entries {
			if string(must(os.ReadFile(path))(t)) != string(data) {
				t.Errorf("with %s, the entry was not made again as it was", state)
			}
		}
	}
	run("a cache that cannot be written", filepath.Join(binary, "cache"))
	run("no cache", "off")
}
