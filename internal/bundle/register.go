package bundle

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/gander-gpu/gander/internal/registry"
)

// Register adds the packages of a bundle. The package with the path holder has embedded it, and has
// its source in dir, as the runtime spells that.
func Register(bundle fs.FS, holder, dir string) {
	manifest, _ := ReadManifest(bundle) // without one, its packages are refused as not registered
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{}
	}
	if holder == "main" {
		holder = info.Path
	}
	for _, p := range manifest.Packages {
		files, err := fs.Sub(bundle, p.Folder())
		if err != nil {
			continue
		}
		built, err := p.builtIn(info)
		registry.AddCopy(p.Path, err == nil, registry.Files{FS: files, GoVersion: p.GoVersion, Verify: sync.OnceValue(func() error {
			if err != nil {
				return err
			}
			return p.verify(bundle, built, holder, dir)
		})})
	}
}

// builtIn gives the module from which a binary has the package, and fails if the copy is of another.
func (p Package) builtIn(info *debug.BuildInfo) (Module, error) {
	var home *debug.Module
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if within(p.Path, m.Path) && (home == nil || len(m.Path) > len(home.Path)) {
			home = m
		}
	}
	if home == nil {
		return Module{}, fmt.Errorf("the bundle of package %s cannot be checked, as this binary does not record its module; build it with the go command", p.Path)
	}
	built := ModuleOf(home, home == &info.Main)
	return built, p.CheckVersion(built)
}

func within(pkg, module string) bool { return strings.HasPrefix(pkg+"/", module+"/") }

// verify compares the copy with the source, unless a checksum vouches for the version. A binary tells
// nothing more of a local or vendored module than its name, so the source itself has to be read.
func (p Package) verify(bundle fs.FS, built Module, holder, dir string) error {
	if built.Sum != "" {
		return p.CheckFiles(bundle, "")
	}
	home := findHome(strings.TrimSuffix(holder, "_test"), filepath.FromSlash(dir))
	switch {
	case !built.Local: // away from its source, a vendored package is trusted as the go command trusts it
		return p.CheckFiles(bundle, upward(home, func(dir string) string {
			return ifExists(filepath.Join(dir, "vendor", filepath.FromSlash(p.Path)))
		}))
	case home == "":
		return fmt.Errorf("the bundle of package %s cannot be checked: it is of %v, which has no checksum, and the program's source is not at hand; "+
			"run the program inside its module, build it with a published version, or let that package call gander.Register", p.Path, p.Module)
	}
	if err := p.CheckWorkspace(home); err != nil {
		return err
	}
	return p.CheckFiles(bundle, filepath.Join(home, filepath.FromSlash(p.Dir)))
}

var moduleLine = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

// findHome gives the directory of the package that holds a bundle, or "". If -trimpath has hidden it, it is
// sought in the module around the working directory, and then in that around the executable.
func findHome(holder, dir string) string {
	if filepath.IsAbs(dir) && ifExists(dir) != "" {
		return dir
	}
	working, _ := os.Getwd()
	executable, _ := os.Executable()
	for _, start := range []string{working, executable} {
		home := upward(start, func(dir string) string {
			text, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
			if m := moduleLine.FindSubmatch(text); m != nil && within(holder, string(m[1])) {
				return ifExists(filepath.Join(dir, filepath.FromSlash(holder[len(m[1]):])))
			}
			return ""
		})
		if home != "" {
			return home
		}
	}
	return ""
}

// upward gives the first answer of find for a directory and those above it, or "".
func upward(dir string, find func(dir string) string) string {
	for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
		if found := find(dir); found != "" {
			return found
		}
	}
	return ""
}

func ifExists(name string) string {
	if _, err := os.Stat(name); err != nil {
		return ""
	}
	return name
}
