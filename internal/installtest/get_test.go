package installtest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/semver"
)

const (
	library       = "testdata/library/main.go"
	libraryPrints = `kernel: [3 4 4 5] <nil>
array: [0 1 3 6] <nil>
linalg: [1 3 3 13] <nil>
nn: [0.5 0.5] <nil>
images: {255} <nil>
panic: <nil> main.go:44: kernel stray panicked in item 0: array.View: coordinate out of range
`
)

// This is also the one build without -trimpath, whose binary names files by their places in the module cache.
func TestGetFromGit(t *testing.T) {
	u := newUser(t, library).withRepository()
	u.run("go", "get", gander)
	u.expect(libraryPrints, "go", "run", "-trimpath=false", ".", "")
}

func TestGetFromZip(t *testing.T) {
	u := newUser(t, library).withProxy()
	u.run("go", "get", gander)
	u.expect(libraryPrints, u.ship(), "")
}

func TestVendor(t *testing.T) {
	u := newUser(t, library).withProxy()
	u.run("go", "mod", "tidy")
	u.run("go", "mod", "vendor")
	check(t, os.RemoveAll(u.modules))
	u.setenv("GOPROXY=off")
	u.expect(libraryPrints, u.ship("-mod=vendor"), "")
}

// Tidying also fetches what the tests of each imported package need, and records it in go.sum.
func TestLittleIsRequired(t *testing.T) {
	u := newUser(t, library).withProxy()
	u.run("go", "mod", "tidy")
	for _, file := range []string{"go.mod", "go.sum"} {
		for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(u.dir, file)))(t))) {
			fields := strings.Fields(strings.TrimPrefix(line, "require "))
			if len(fields) < 2 || !semver.IsValid(fields[1]) {
				continue
			}
			if !slices.Contains([]string{gander, "github.com/ebitengine/purego", "golang.org/x/sys"}, fields[0]) {
				t.Errorf("the user's %s has %s", file, line)
			}
		}
	}
}

func TestCommand(t *testing.T) {
	u, bin := newUser(t, library).withProxy(), t.TempDir()
	u.setenv("GOBIN=" + bin)
	u.run("go", "install", gander+"/cmd/gander@latest")
	installed := filepath.Join(bin, "gander")
	u.run(installed, "selftest", "--run", "atomics", "go")

	u.run("go", "get", "-tool", gander+"/cmd/gander")
	u.expect("", "go", "tool", "gander", "vet", "./...")

	path := filepath.Join(u.dir, "main.go")
	program := strings.Replace(string(must(os.ReadFile(path))(t)), "[]int{i, 2}", "append(out, i)", 1)
	check(t, os.WriteFile(path, []byte(program), 0o600))
	u.run("go", "mod", "tidy")
	u.run("go", "mod", "vendor")
	if out, err := u.try(installed, "vet", "./..."); err == nil || !strings.Contains(out, "cannot call append") {
		t.Errorf("vet of a kernel that appends gives %v, and prints %q", err, out)
	}
}
