package safefile_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/gander-gpu/gander/internal/filetest"
	"github.com/gander-gpu/gander/internal/safefile"
)

func writeNew(w io.Writer) error {
	_, err := io.WriteString(w, "new")
	return err
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got := Must(os.ReadFile(path))(t); string(got) != want {
		t.Errorf("%s holds %q, want %q", path, got, want)
	}
	if left := Must(filepath.Glob(filepath.Join(filepath.Dir(path), ".gander-*")))(t); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}
}

func TestOldFileIsWholeUntilTheNewOneIs(t *testing.T) {
	path, failure := File(t, []byte("old")), errors.New("no more")
	err := safefile.Write(path, func(w io.Writer) error {
		Must(w.Write(make([]byte, 1<<16)))(t)
		if got := Must(os.ReadFile(path))(t); string(got) != "old" {
			t.Errorf("midway, the file holds %d bytes", len(got))
		}
		return failure
	})
	if !errors.Is(err, failure) {
		t.Errorf("the error is %v", err)
	}
	holds(t, path, "old")
	Check(t, safefile.Write(path, writeNew))
	holds(t, path, "new")
}

func TestPaths(t *testing.T) {
	dir := t.TempDir()
	long := filepath.Join(dir, strings.Repeat("n", 255))
	Check(t, safefile.Write(long, writeNew))
	holds(t, long, "new")
	for _, path := range []string{"", dir, filepath.Join(dir, "absent", "x")} {
		if failure, ok := errors.AsType[*fs.PathError](safefile.Write(path, writeNew)); !ok || failure.Path != path {
			t.Errorf("writing %q gives %v", path, failure)
		}
	}
}
