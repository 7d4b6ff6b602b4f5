//go:build !unix

package safefile

import (
	"io/fs"
	"os"
)

// inherit has nothing to do where a file's mode says only whether it is writable, as both files are.
func inherit(*os.File, fs.FileInfo) {}
