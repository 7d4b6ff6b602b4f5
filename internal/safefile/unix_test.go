//go:build unix

package safefile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	. "github.com/gander-gpu/gander/internal/filetest"
	"github.com/gander-gpu/gander/internal/safefile"
)

func TestLinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	Check(t, os.MkdirAll("data/deep", 0o700))
	for link, target := range map[string]string{"shortcut": "data/deep", "data/deep/link": "../target", "first": "shortcut/link", "loop": "loop"} {
		Check(t, os.Symlink(target, link))
	}
	for range 2 { // the target is absent, and then present
		Check(t, safefile.Write("first", writeNew))
		holds(t, "data/target", "new")
		Must(os.Readlink("first"))(t)
		Must(os.Readlink("shortcut/link"))(t)
		Check(t, os.WriteFile("data/target", []byte("old"), 0o600))
	}
	Fails(t, safefile.Write("loop", writeNew), "links")
}

func TestPermissionsAndOwner(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	path := filepath.Join(t.TempDir(), "x")
	check := func(want fs.FileMode) {
		t.Helper()
		Check(t, safefile.Write(path, writeNew))
		if got := Must(os.Stat(path))(t).Mode(); got != want {
			t.Errorf("the mode is %v, want %v", got, want)
		}
	}
	check(0o640)
	for _, mode := range []fs.FileMode{0o600, 0o666, 0o750} {
		Check(t, os.Chmod(path, mode))
		check(mode)
	}

	if os.Geteuid() != 0 {
		Check(t, os.Chmod(path, 0o444))
		if err := safefile.Write(path, writeNew); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("writing over a read-only file gives %v", err)
		}
		return
	}
	Check(t, os.Chown(path, 1234, 5678))
	check(0o750)
	if s := Must(os.Stat(path))(t).Sys().(*syscall.Stat_t); s.Uid != 1234 || s.Gid != 5678 {
		t.Errorf("the owner became %d:%d", s.Uid, s.Gid)
	}
}

func TestPipeStaysAPipe(t *testing.T) {
	path, done := filepath.Join(t.TempDir(), "pipe"), make(chan error)
	Check(t, syscall.Mkfifo(path, 0o600))
	go func() { done <- safefile.Write(path, writeNew) }()
	holds(t, path, "new")
	Check(t, <-done)
	if mode := Must(os.Stat(path))(t).Mode(); mode.Type() != fs.ModeNamedPipe {
		t.Errorf("the pipe became %v", mode)
	}
}
