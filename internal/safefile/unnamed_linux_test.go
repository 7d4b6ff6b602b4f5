package safefile_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	. "github.com/gander-gpu/gander/internal/filetest"
	"github.com/gander-gpu/gander/internal/safefile"
)

// What the folder holds during a save is what a kill would leave in it.
func TestAnUnfinishedFileHasNoName(t *testing.T) {
	dir := t.TempDir()
	probe, err := os.OpenFile(dir, os.O_WRONLY|unix.O_TMPFILE, 0o600)
	if err != nil {
		t.Skip("the file system has no unnamed files: ", err)
	}
	Check(t, probe.Close())
	path := filepath.Join(dir, "x")
	for before := range 2 {
		Check(t, safefile.Write(path, func(w io.Writer) error {
			if files := Must(os.ReadDir(dir))(t); len(files) != before {
				t.Errorf("the folder holds %v", files)
			}
			return writeNew(w)
		}))
		holds(t, path, "new")
	}
}
