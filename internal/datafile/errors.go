package datafile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

// Failure puts an operation and a path, unless it names that already, before an error. Nil stays nil.
func Failure(op, path string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := err.(*fs.PathError); ok && e.Path == path { //nolint:errorlint // one that is wrapped has more to say
		err = e.Err
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}

// CutOff is the error of a file that has fewer bytes of something than it promises.
func CutOff(what string, promised, held int64) error {
	return fmt.Errorf("the file is cut off, or its header is wrong: it promises %d bytes of %s and holds %d: %w",
		promised, what, held, io.ErrUnexpectedEOF)
}

// HeadSize is how much of a file [WrongFormat] looks at.
const HeadSize = 10

// WrongFormat is the error of a file that begins with head, and is not in the given format.
// It names what people most often have in its place.
func WrongFormat(format string, head []byte) error {
	has := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	what := fmt.Sprintf("it begins with %q", head)
	switch {
	case len(head) == 0:
		what = "it is empty"
	case has("\x93NUMPY"):
		what = "it is a .npy file: use npy.Load"
	case has("PK\x03\x04") || has("PK\x05\x06"):
		what = "it is a zip archive: use npy.OpenArchive for a .npz file, and save a PyTorch checkpoint again as safetensors"
	case len(head) > 8 && head[8] == '{' && bytes.Equal(head[4:8], make([]byte, 4)):
		what = "it is a safetensors file: use safetensors.Open"
	case len(head) > 1 && head[0] == 0x80 && 2 <= head[1] && head[1] <= 5:
		what = "it is a Python pickle, which is never loaded, as it can run code: save its arrays with numpy.save"
	case has("\x1f\x8b"):
		what = "it is compressed by gzip: unpack it"
	case has("version ht"):
		what = "it is a Git LFS pointer: fetch the data with git lfs pull"
	}
	return errors.New("not a " + format + " file: " + what)
}

// Missing is the error of asking a file for a name that it lacks.
func Missing(names []string) error {
	const shown = 8
	list := strings.Trim(fmt.Sprintf("%q", names[:min(shown, len(names))]), "[]")
	if len(names) > shown {
		list += fmt.Sprintf(" and %d more", len(names)-shown)
	} else if len(names) == 0 {
		list = "none"
	}
	return errors.New("no array has that name; the file has " + list)
}
