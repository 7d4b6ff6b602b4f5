//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

// inherit gives a file the owner, group and permissions of another, as far as the process and the file
// system allow. If the group cannot be kept, the new one gets no rights that others lack.
func inherit(file *os.File, old fs.FileInfo) {
	mode := old.Mode().Perm()
	if s, ok := old.Sys().(*syscall.Stat_t); ok && file.Chown(int(s.Uid), int(s.Gid)) != nil && file.Chown(-1, int(s.Gid)) != nil {
		mode &^= 0o070 &^ (mode << 3)
	}
	_ = file.Chmod(mode)
}
