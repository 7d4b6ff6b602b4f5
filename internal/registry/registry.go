// Package registry holds the embedded source of each package that kernels may call, by import path.
// It imports nothing of Gander's, so that every package can register itself.
package registry

import (
	"io/fs"
	"maps"
	"sync"
)

// Files is the source of one package.
type Files struct {
	fs.FS
	// Dir is the package's directory as the runtime spells it, or "" if other code registered the package.
	Dir string
	// Built says that the files are those of the build, with none that a constraint leaves out.
	Built bool
	// GoVersion is the version of the language, as "go1.21", in a module that may be older than Gander.
	GoVersion string
	// Verify, if set, tells why the files are not to be trusted as the source of the code in the binary.
	Verify func() error
}

var (
	mu       sync.Mutex
	packages = map[string]fs.FS{}
	settled  = map[string]bool{} // the packages that no copy is to replace
)

// Add records files as the source of the package with the given import path.
func Add(path string, files fs.FS) {
	entry := Files{FS: files, Dir: callingDir(path)}
	mu.Lock()
	defer mu.Unlock()
	packages[path], settled[path] = entry, true
}

// AddCopy records a copy of a package's source, unless the package has registered itself or another copy
// was current: of the version that has been built.
func AddCopy(path string, current bool, files Files) {
	mu.Lock()
	defer mu.Unlock()
	if !settled[path] {
		packages[path], settled[path] = files, current
	}
}

// All returns the packages registered so far. Each value is a [Files].
func All() map[string]fs.FS {
	mu.Lock()
	defer mu.Unlock()
	return maps.Clone(packages)
}
