package safefile

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// createUnnamed makes a file that vanishes with the process until link gives it a name in its folder.
// It gives nil where the file system has no such files, or /proc is not there to name one.
func createUnnamed(dir string, mode fs.FileMode) (file *os.File, link func(name string) error) {
	file, err := os.OpenFile(cmp.Or(dir, "."), os.O_WRONLY|unix.O_TMPFILE, mode)
	if err != nil {
		return nil, nil
	}
	alias := fmt.Sprint("/proc/self/fd/", file.Fd())
	if _, err := os.Stat(alias); err != nil {
		_ = file.Close()
		return nil, nil
	}
	return file, func(name string) error {
		if err := unix.Linkat(unix.AT_FDCWD, alias, unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW); err != nil {
			return &fs.PathError{Op: "link", Path: file.Name(), Err: err}
		}
		return nil
	}
}
