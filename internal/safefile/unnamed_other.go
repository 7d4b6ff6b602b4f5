//go:build !linux

package safefile

import (
	"io/fs"
	"os"
)

// createUnnamed gives nil, as only Linux can name a file after it has been written.
func createUnnamed(string, fs.FileMode) (file *os.File, link func(name string) error) {
	return nil, nil
}
