// Package registry holds the embedded source of each package that kernels may call, by import path.
// It imports nothing of Gander's, so that every package can register itself.
package registry

import (
	"io/fs"
	"maps"
	"sync"
)

var (
	mu       sync.Mutex
	packages = map[string]fs.FS{}
)

// Add records files as the source of the package with the given import path.
func Add(path string, files fs.FS) {
	mu.Lock()
	defer mu.Unlock()
	packages[path] = files
}

// All returns the packages registered so far.
func All() map[string]fs.FS {
	mu.Lock()
	defer mu.Unlock()
	return maps.Clone(packages)
}
