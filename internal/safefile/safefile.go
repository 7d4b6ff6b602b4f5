package safefile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives the file at path the content that write produces. That goes to a new file beside it, which
// takes its place only once it is complete.
//
// As with [os.Create], a symbolic link is followed, a file keeps its permissions, and one that may not be
// written is an error. A device or a pipe has no content to keep, and is written directly.
func Write(path string, write func(io.Writer) error) error {
	old, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) && path != "" {
		return replace(path, nil, write)
	}
	if err != nil {
		return err
	}
	info, err := old.Stat()
	if err == nil && !info.Mode().IsRegular() {
		return closing(old, buffered(old, write))
	}
	if err := closing(old, err); err != nil {
		return err
	}
	return replace(path, info, write)
}

// replace writes a new file, and renames it over the old one, which is nil if there is none.
func replace(path string, old fs.FileInfo, write func(io.Writer) error) error {
	path, err := follow(path)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = 0o600 // until it has the old file's owner
	}
	dir, _ := filepath.Split(path)
	temporary := dir + ".gander-" + rand.Text() + ".tmp"
	file, link := createUnnamed(dir, mode)
	if file == nil {
		if file, err = os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
			return named(path, err)
		}
	}
	renamed := false
	defer func() {
		if !renamed {
			_, _ = file.Close(), os.Remove(temporary)
		}
	}()

	err = buffered(file, write)
	if err == nil && old != nil {
		err = file.Sync() // or a crash could keep the rename and lose the data
	}
	if err == nil && link != nil {
		err = link(temporary) // while it is the process's own, which Linux may demand
	}
	if err == nil && old != nil {
		inherit(file, old)
	}
	if err = closing(file, err); err == nil {
		err = os.Rename(temporary, path)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == file.Name() {
		return named(path, err)
	}
	renamed = err == nil
	return err
}

// named makes an error about the temporary file speak of the file that the user named.
func named(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		failure.Path = path
	}
	return err
}

// follow gives the end of a chain of symbolic links, which need not exist. It cleans no path, as ".." after
// a link to a folder is not what it seems.
func follow(path string) (string, error) {
	const maxLinks = 255
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil // it is no link
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(path)
			target = dir + target
		}
		path = target
	}
	return "", &fs.PathError{Op: "open", Path: path, Err: errors.New("too many links")}
}

func buffered(file *os.File, write func(io.Writer) error) error {
	w := bufio.NewWriter(file)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush()
}

// closing closes a file, and gives the first error.
func closing(file *os.File, err error) error {
	if failure := file.Close(); err == nil {
		return failure
	}
	return err
}
