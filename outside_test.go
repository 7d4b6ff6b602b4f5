package gander_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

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
func buildOutside(t *testing.T, program []byte) string {
	dir, binary := t.TempDir(), filepath.Join(t.TempDir(), "program.exe")
	const gander = "github.com/gander-gpu/gander"
	module := strings.Replace(string(must(os.ReadFile("go.mod"))(t)), gander, "example.com/outside", 1)
	module += "require " + gander + " v0.0.0\nreplace " + gander + " => `" + must(os.Getwd())(t) + "`\n"
	write(t, filepath.Join(dir, "go.mod"), []byte(strings.ReplaceAll(filepath.ToSlash(module), "`", `"`)))
	write(t, filepath.Join(dir, "go.sum"), must(os.ReadFile("go.sum"))(t))
	write(t, filepath.Join(dir, "main.go"), program)
	build := exec.Command("go", "build", "-mod=mod", "-trimpath", "-ldflags=-s -w", "-o", binary)
	build.Dir, build.Env = dir, append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	return binary
}

// TestProgramOfTheReadme also puts the cache on disk through what can befall it.
func TestProgramOfTheReadme(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a program")
	}
	parts := regexp.MustCompile("(?s)```go\r?\n(package main.*?// prints ([^\r\n]*).*?)```").FindSubmatch(must(os.ReadFile("README.md"))(t))
	binary, want := buildOutside(t, parts[1]), string(parts[2])+"\n"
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
