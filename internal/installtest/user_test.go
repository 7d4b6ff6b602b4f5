package installtest

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

var outside = flag.Bool("outside", false, "build programs in modules of their own")

const (
	gander = "github.com/gander-gpu/gander"
	// version is the same in every test, so that they share what Go has compiled.
	version  = "v0.1.0"
	checkout = "../.."

	readme       = checkout + "/examples/saxpy/main.go"
	readmePrints = "[12 24 36] <nil>\n"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fileURL(path string) string {
	return "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/")
}

// A user has a module with one program, an empty module cache, no C compiler and no network.
type user struct {
	t        *testing.T
	dir      string
	modules  string // the module cache
	upstream string // a proxy of the modules that Gander requires
	env      []string
}

func newUser(t *testing.T, program string) *user {
	if !*outside {
		t.Skip("it builds Gander anew; run it with -outside")
	}
	maintainer := &user{t: t, dir: checkout}
	maintainer.run("go", "mod", "download")
	downloads := filepath.Join(strings.TrimSpace(maintainer.run("go", "env", "GOMODCACHE")), "cache", "download")

	u := &user{t: t, dir: t.TempDir(), modules: t.TempDir(), upstream: fileURL(downloads)}
	u.setenv("GOMODCACHE="+u.modules, "GOPROXY=off", "GONOPROXY=none", "GOSUMDB=off", "GOTOOLCHAIN=local", "GOWORK=off",
		"GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0", "GANDER_CACHE=off", "GANDER_DUMP=", "GANDER_PROFILE=")
	check(t, os.WriteFile(filepath.Join(u.dir, "main.go"), must(os.ReadFile(program))(t), 0o600))
	u.run("go", "mod", "init", "example.com/outside")
	return u
}

func (u *user) setenv(settings ...string) { u.env = append(u.env, settings...) }

// try gives all that a command prints.
func (u *user) try(name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Dir = u.dir
	cmd.Env = append(cmd.Environ(), u.env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (u *user) run(name string, args ...string) string {
	u.t.Helper()
	out, err := u.try(name, args...)
	if err != nil {
		u.t.Fatalf("%s %s: %v\n%s", name, strings.Join(args, " "), err, out)
	}
	return out
}

func (u *user) expect(want, name string, args ...string) {
	u.t.Helper()
	if got := u.run(name, args...); got != want {
		u.t.Errorf("%s %s prints\n%s\nwant\n%s", name, strings.Join(args, " "), got, want)
	}
}

// withProxy lets the user get Gander as a zip file, from a proxy that is a folder.
func (u *user) withProxy() *user {
	t, proxy := u.t, u.t.TempDir()
	versions := filepath.Join(proxy, gander, "@v")
	check(t, os.MkdirAll(versions, 0o700))
	var archive bytes.Buffer
	check(t, zip.CreateFromDir(&archive, module.Version{Path: gander, Version: version}, checkout))
	for name, content := range map[string][]byte{
		"list":            []byte(version + "\n"),
		version + ".info": []byte(`{"Version":"` + version + `"}`),
		version + ".mod":  must(os.ReadFile(checkout + "/go.mod"))(t),
		version + ".zip":  archive.Bytes(),
	} {
		check(t, os.WriteFile(filepath.Join(versions, name), content, 0o600))
	}
	u.setenv("GOPROXY=" + fileURL(proxy) + "," + u.upstream)
	return u
}

// withRepository lets the user get Gander only by git, which finds a folder in the place of its URL.
func (u *user) withRepository() *user {
	t, repository := u.t, u.t.TempDir()
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	u.setenv("GOPROXY="+u.upstream, "GONOPROXY="+gander, "GOVCS=*:git",
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url."+fileURL(repository)+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+gander)
	u.run("git", "init", "--bare", repository)
	git := []string{"-C", must(filepath.Abs(checkout))(t), "--git-dir", repository, "--work-tree", ".", "-c", "user.name=test", "-c", "user.email=test@example.com"}
	for _, command := range [][]string{{"add", "--all"}, {"commit", "--message", "Release"}, {"tag", version}} {
		u.run("git", slices.Concat(git, command)...)
	}
	return u
}

// ship builds the program, stripped, and leaves the user nothing else: neither its source nor Gander's.
func (u *user) ship(flags ...string) (binary string) {
	u.t.Helper()
	elsewhere := u.t.TempDir()
	binary = filepath.Join(elsewhere, "program.exe")
	u.run("go", append([]string{"build", "-ldflags=-s -w", "-o", binary}, flags...)...)
	check(u.t, errors.Join(os.RemoveAll(u.dir), os.RemoveAll(u.modules)))
	u.dir = elsewhere
	return binary
}
