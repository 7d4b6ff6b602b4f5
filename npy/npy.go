package npy

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/datafile"
	"github.com/gander-gpu/gander/internal/safefile"
)

// Info describes an array in a file. Its field Name is that in an archive. Shape has the size of each axis.
// Type is the Go type to load it as, such as "float32" or "num.Float16". It is "void16" or "void8" for the
// bytes of no type that small floats are saved as, and NumPy's name for what cannot be loaded, such as "object".
type Info = datafile.Info

// Load reads a .npy file into a new array. That is contiguous and row-major, whatever the file's order.
//
// The error of a file that holds less than its header promises wraps [io.ErrUnexpectedEOF].
func Load[T any](dev *gander.Device, path string) (_ *array.Array[T], err error) {
	defer func() { err = datafile.Failure("npy: load", path, err) }()
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	size := info.Size()
	if !info.Mode().IsRegular() {
		size = datafile.Unknown
	}
	return readWhole[T](dev, bufio.NewReader(file), size)
}

// Read is [Load] from a stream. It reads nothing past the array, so it may be called again for the next;
// if the stream is at its end, the error is [io.EOF].
//
// A header is not trusted with memory until a 32nd of the data that it promises has arrived.
func Read[T any](dev *gander.Device, r io.Reader) (*array.Array[T], error) {
	if r == nil {
		return nil, errors.New("npy: read: the reader is nil")
	}
	a, err := read[T](dev, r, datafile.Unknown)
	if wrong, ok := errors.AsType[notNpy](err); ok && wrong.empty {
		return nil, io.EOF
	}
	if err != nil {
		return nil, fmt.Errorf("npy: read: %w", err)
	}
	return a, nil
}

// read reads an array from a stream of the given size, which may be unknown.
func read[T any](dev *gander.Device, r io.Reader, size int64) (*array.Array[T], error) {
	layout, headerSize, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	if isPickled(layout.Type) {
		return nil, errors.New("the array holds Python objects as a pickle, which is never loaded, as it can run code: save it with a numeric dtype")
	}
	if size != datafile.Unknown {
		size = max(0, size-headerSize)
	}
	return datafile.Load[T](dev, layout, r, size)
}

// readWhole is read for a stream that must end with the array, or go on with another, as after two calls of
// numpy.save on one open file. Anything else means that the header does not describe the data.
// Reaching the end is also what makes an archive compare its checksum.
func readWhole[T any](dev *gander.Device, r io.Reader, size int64) (*array.Array[T], error) {
	a, err := read[T](dev, r, size)
	if err != nil {
		return nil, err
	}
	next, err := io.ReadAll(io.LimitReader(r, int64(len(magic))))
	if err == nil && len(next) > 0 && string(next) != magic {
		err = errors.New("the file holds more data than its header describes, so it may be damaged; npy.Read ignores what follows an array")
	}
	if err != nil {
		a.Free()
		return nil, err
	}
	return a, nil
}

// Stat describes the array in a .npy file. It reads only the header.
func Stat(path string) (_ Info, err error) {
	defer func() { err = datafile.Failure("npy: stat", path, err) }()
	file, err := os.Open(path)
	if err != nil {
		return Info{}, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	layout, _, err := readHeader(file)
	if err != nil {
		return Info{}, err
	}
	return layout.Info(""), nil
}

// Save writes an array, a view or an expression as a .npy file. Unlike numpy.save, it adds no extension to path.
// An expression takes scratch memory of its size on its device.
//
// If Save fails, a file that was at path is left whole: the new one is written beside it, and then takes its
// place and its permissions. A symbolic link is followed.
func Save[T any](path string, x array.Expr[T]) error {
	source, err := datafile.NewSource(x)
	if err == nil {
		err = safefile.Write(path, func(w io.Writer) error { return write(w, source) })
	}
	return datafile.Failure("npy: save", path, err)
}

// Write is [Save] to a stream.
func Write[T any](w io.Writer, x array.Expr[T]) error {
	if w == nil {
		return errors.New("npy: write: the writer is nil")
	}
	source, err := datafile.NewSource(x)
	if err == nil {
		err = write(w, source)
	}
	if err != nil {
		return fmt.Errorf("npy: write: %w", err)
	}
	return nil
}

func write(w io.Writer, source *datafile.Source) error {
	if _, err := w.Write(formatHeader(source.Layout)); err != nil {
		return err
	}
	return source.Stream(w)
}
