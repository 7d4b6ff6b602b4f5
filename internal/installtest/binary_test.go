package installtest

import (
	"debug/elf"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestStaticBuild(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("it needs ELF and the device cpu")
	}
	u := newUser(t, readme).withProxy()
	u.run("go", "get", gander)
	binary := u.ship("-tags=gander_static")
	file := must(elf.Open(binary))(t)
	if file.Section(".interp") != nil || file.Section(".dynamic") != nil || file.Close() != nil {
		t.Error("the program needs the dynamic linker")
	}
	for device, want := range map[string]string{"cpu": readmePrints, "cuda": "built with the tag gander_static"} {
		u.setenv("GANDER_DEVICE=" + device)
		if out, _ := u.try(binary); !strings.Contains(out, want) {
			t.Errorf("on %s it prints %q, want %q", device, out, want)
		}
	}
}

// The dynamic linker tells of each library that a program asks for, whether or not the machine has it.
func TestImportingStartsNothing(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it needs glibc's LD_DEBUG")
	}
	u, cache := newUser(t, library).withProxy(), t.TempDir()
	u.run("go", "get", gander)
	binary := u.ship()
	u.setenv("GANDER_CACHE=" + cache)
	u.expect("goroutines: 1\n", binary)
	if files := must(os.ReadDir(cache))(t); len(files) > 0 {
		t.Errorf("the cache holds %v", files)
	}

	u.setenv("LD_DEBUG=files")
	const loaded = "dynamically loaded by"
	if out := u.run(binary); strings.Contains(out, loaded) {
		t.Errorf("a library is loaded:\n%s", out)
	}
	if out, _ := u.try(binary, "cuda"); !strings.Contains(out, loaded) {
		t.Errorf("the linker does not show even that opening cuda loads its driver:\n%s", out)
	}
}

func TestCacheOnDiskSurvivesDamage(t *testing.T) {
	u := newUser(t, readme).withProxy()
	u.run("go", "get", gander)
	binary := u.ship()
	run := func(state, cache string) {
		t.Helper()
		u.setenv("GANDER_CACHE=" + cache)
		if out, err := u.try(binary); err != nil || out != readmePrints {
			t.Fatalf("with %s: %v, printing %q, want %q", state, err, out, readmePrints)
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
			check(t, os.WriteFile(path, damage(data), 0o600))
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
