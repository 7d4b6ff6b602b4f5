package safetensors

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/datafile"
)

// A File is an open safetensors file. It is safe for concurrent use.
type File struct {
	file *os.File
	header
}

// Info describes a tensor, by its fields Name, Type and Shape. Type is the Go type to load it as, such as
// "float32" or "num.BFloat16", or else the format's name for it, such as "F8_E8M0".
type Info = datafile.Info

// Open opens a file, and reads and checks its header.
//
// The error of a file that holds less than its header promises wraps [io.ErrUnexpectedEOF].
func Open(path string) (_ *File, err error) {
	defer func() { err = datafile.Failure("safetensors: open", path, err) }()
	file, size, err := datafile.Open(path)
	if err != nil {
		return nil, err
	}
	h, err := readHeader(file, size)
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return &File{file, *h}, nil
}

var errNotOpen = errors.New("safetensors: the file is nil, or was not made by Open")

// Close closes the file. Arrays that were loaded from it stay valid.
func (f *File) Close() error {
	if f == nil || f.file == nil {
		return errNotOpen
	}
	return f.file.Close()
}

// List describes the tensors, in the order of their names.
func (f *File) List() []Info {
	if f == nil {
		return nil
	}
	infos := make([]Info, len(f.tensors))
	for i, t := range f.tensors {
		infos[i] = t.Info(t.name)
	}
	return infos
}

// Metadata gives the texts that were saved with the tensors, if any.
func (f *File) Metadata() map[string]string {
	if f == nil {
		return nil
	}
	return maps.Clone(f.metadata)
}

// Load reads the tensor that has the given name into a new array.
func Load[T any](dev *gander.Device, f *File, name string) (_ *array.Array[T], err error) {
	if f == nil || f.file == nil {
		return nil, errNotOpen
	}
	defer func() { err = datafile.Failure(fmt.Sprintf("safetensors: load %q from", name), f.file.Name(), err) }()
	i, found := slices.BinarySearchFunc(f.tensors, name, func(t tensor, name string) int { return cmp.Compare(t.name, name) })
	if !found {
		var names []string
		for _, t := range f.tensors {
			names = append(names, t.name)
		}
		return nil, datafile.Missing(names)
	}
	t := f.tensors[i]
	return datafile.Load[T](dev, t.Layout, io.NewSectionReader(f.file, f.start+t.begin, t.end-t.begin), t.end-t.begin)
}
