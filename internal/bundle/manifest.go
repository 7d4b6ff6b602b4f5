package bundle

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
)

// A bundle is the folder Folder. It holds the manifest, and each package under its import path.
const (
	Folder       = "_bundle"
	ManifestFile = Folder + "/bundle.json"
)

// Manifest says what a bundle holds.
type Manifest struct {
	Named    []string // the packages that were asked for; the rest are what those import
	Packages []Package
}

// Package says where the copy of a package came from.
type Package struct {
	Path string
	Module
	GoVersion string
	Hash      string // of the files
	// Dir leads from the directory that holds the bundle to the package's source, if that is a local one.
	Dir string `json:",omitempty"`
	// Workspace leads likewise to the go.work file that has chosen that source, and WorkspaceHash is the file's.
	Workspace     string `json:",omitempty"`
	WorkspaceHash string `json:",omitempty"`
}

// Module is a version of a module.
type Module struct {
	// Version is "path version", with those of the replacement if it has one; or, for a local module,
	// "path" or "path => directory".
	Version string
	Local   bool   `json:",omitempty"`
	Sum     string `json:",omitempty"` // a vendored module has none
}

// ModuleOf describes a module as the go command or a binary does.
func ModuleOf(m *debug.Module, main bool) Module {
	unversioned := func(m *debug.Module) bool { return m.Version == "" || m.Version == "(devel)" }
	switch r := m.Replace; {
	case r != nil && unversioned(r):
		return Module{Version: m.Path + " => " + filepath.ToSlash(r.Path), Local: true}
	case r != nil:
		return Module{Version: r.Path + " " + r.Version, Sum: r.Sum}
	case main || unversioned(m):
		return Module{Version: m.Path, Local: true}
	}
	return Module{Version: m.Path + " " + m.Version, Sum: m.Sum}
}

func (m Module) String() string {
	if m.Local {
		return "a local copy of " + m.Version
	}
	return m.Version
}

// ReadManifest reads that of the bundle in a directory.
func ReadManifest(dir fs.FS) (Manifest, error) {
	var m Manifest
	text, err := fs.ReadFile(dir, ManifestFile)
	if err == nil {
		err = json.Unmarshal(text, &m)
	}
	if err != nil {
		return Manifest{}, fmt.Errorf("cannot read %s: %w", ManifestFile, err)
	}
	return m, nil
}

// Folder is where the bundle has the package's files.
func (p Package) Folder() string { return path.Join(Folder, p.Path) }

var ignored = regexp.MustCompile(`(?m)^//(go:build| \+build) ignore$`)

// ReadSource reads the files in a directory that are part of its package on some platform. Lines end as
// they do in Go, so that a checkout's choice does not matter.
func ReadSource(fsys fs.FS, dir string) (map[string][]byte, error) {
	entries, err := fs.ReadDir(fsys, dir)
	files := map[string][]byte{}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || name[0] == '_' || name[0] == '.' {
			continue
		}
		text, err := fs.ReadFile(fsys, path.Join(dir, name))
		if err != nil {
			return nil, err
		}
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		if header, _, _ := bytes.Cut(text, []byte("\npackage ")); bytes.HasPrefix(text, []byte("package ")) || !ignored.Match(header) {
			files[name] = text
		}
	}
	return files, err
}

// Hash sums up some files.
func Hash(files map[string][]byte) string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		hash.Write(fmt.Appendf(nil, "%x %q\n", sha256.Sum256(files[name]), name))
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// HashFile sums up one file. It is empty if the file cannot be read.
func HashFile(name string) string {
	text, err := os.ReadFile(name)
	if err != nil {
		return ""
	}
	return Hash(map[string][]byte{"": text})
}

func (p Package) stale(format string, args ...any) error {
	return fmt.Errorf(`the bundle of package %s is out of date: %s; run "gander bundle" again in the package that holds it`, p.Path, fmt.Sprintf(format, args...))
}

// CheckVersion fails if the copy is of another version of its module than the one that is built.
func (p Package) CheckVersion(built Module) error {
	switch {
	case p.Version != built.Version || p.Local != built.Local:
		return p.stale("it is of %v, and the program is built with %v", p.Module, built)
	case built.Sum != "" && p.Sum == "":
		return p.stale("it is of a vendored copy of %v, and the program is built without that", p.Module)
	case built.Sum != "" && p.Sum != built.Sum:
		return p.stale("%v has another checksum than it had", built)
	}
	return nil
}

// CheckFiles fails if the copy in a bundle has been changed, or differs from the source in dir, if that is not empty.
func (p Package) CheckFiles(bundle fs.FS, dir string) error {
	if files, err := ReadSource(bundle, p.Folder()); err != nil || Hash(files) != p.Hash {
		return p.stale("its files in %s have been changed", p.Folder())
	}
	if dir == "" {
		return nil
	}
	if files, err := ReadSource(os.DirFS(dir), "."); err != nil || Hash(files) != p.Hash {
		return p.stale("the source in %s has changed", dir)
	}
	return nil
}

// CheckWorkspace fails if the workspace may lead to another source by now. The bundle is in the directory home.
func (p Package) CheckWorkspace(home string) error {
	if work := filepath.Join(home, filepath.FromSlash(p.Workspace)); p.Workspace != "" && HashFile(work) != p.WorkspaceHash {
		return p.stale("%s has changed", work)
	}
	return nil
}
