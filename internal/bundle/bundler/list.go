package bundler

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"runtime/debug"

	"github.com/gander-gpu/gander/internal/bundle"
)

// listed is what "go list" says of a package. Package go/packages leaves out its module's checksum.
type listed struct {
	ImportPath, Name, Dir string
	Standard, DepOnly     bool
	CgoFiles              []string
	Module                *struct {
		debug.Module
		Main      bool
		GoVersion string
	}
	Error *struct{ Err string }
}

func goCommand(dir string, args ...string) ([]byte, error) {
	var complaint bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, &complaint
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(complaint.Bytes()))
	}
	return out, nil
}

// list describes packages, and with deps those that they import, as they are built in dir.
func list(dir string, deps bool, patterns ...string) ([]listed, error) {
	const fields = "-json=ImportPath,Name,Dir,Standard,DepOnly,CgoFiles,Module,Error"
	out, err := goCommand(dir, append([]string{"list", "-e", fields, fmt.Sprint("-deps=", deps), "--"}, patterns...)...)
	var all []listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		all = append(all, listed{})
		err = decoder.Decode(&all[len(all)-1])
	}
	return all, err
}

func (l listed) module() bundle.Module { return bundle.ModuleOf(&l.Module.Module, l.Module.Main) }

// goVersion is the version of the language that the package is written in.
func (l listed) goVersion() string {
	const unstated = "1.16" // what the go command takes for a module that has no go line
	return version.Lang("go" + cmp.Or(l.Module.GoVersion, unstated))
}

// Copy is a package in a bundle.
type Copy struct {
	bundle.Package
	Files map[string][]byte
	// Stale is why a program that is built now would refuse it, or nil.
	Stale error
}

// Inspect reads the bundle in a directory, and compares it with the source that the go command finds there.
func Inspect(dir string) ([]Copy, error) {
	fsys := os.DirFS(dir)
	manifest, err := bundle.ReadManifest(fsys)
	if err != nil || len(manifest.Packages) == 0 {
		return nil, err
	}
	var paths []string
	for _, p := range manifest.Packages {
		paths = append(paths, p.Path)
	}
	all, err := list(dir, false, paths...)
	if err != nil {
		return nil, err
	}
	built := map[string]listed{}
	for _, l := range all {
		built[l.ImportPath] = l
	}
	var copies []Copy
	for _, p := range manifest.Packages {
		l := built[p.Path]
		if l.Module == nil { // no program can call it any more
			continue
		}
		c := Copy{Package: p, Stale: cmp.Or(p.CheckVersion(l.module()), p.CheckFiles(fsys, l.Dir), p.CheckWorkspace(dir))}
		c.Files, _ = bundle.ReadSource(fsys, p.Folder()) // a failure has made it stale
		copies = append(copies, c)
	}
	return copies, nil
}
