package npy

import (
	"archive/zip"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/datafile"
	"github.com/gander-gpu/gander/internal/safefile"
)

// An Archive is an open .npz file: a zip archive of .npy files, compressed or not. It is safe for concurrent use.
// The names in it are only ever keys, and never paths.
type Archive struct {
	file    *os.File
	size    int64
	names   []string // in the file's order
	members map[string]*zip.File
}

// OpenArchive opens a .npz file, and reads its table of contents.
func OpenArchive(path string) (_ *Archive, err error) {
	defer func() { err = datafile.Failure("npy: open", path, err) }()
	file, size, err := datafile.Open(path)
	if err != nil {
		return nil, err
	}
	a := &Archive{file: file, size: size}
	if err := a.index(file); err != nil {
		_ = file.Close()
		return nil, err
	}
	return a, nil
}

func (a *Archive) index(r io.ReaderAt) error {
	contents, err := zip.NewReader(r, a.size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		head := make([]byte, datafile.HeadSize)
		n, _ := r.ReadAt(head, 0)
		if strings.HasPrefix(string(head), "PK") {
			return fmt.Errorf("the archive is cut off or damaged: %w", err)
		}
		return datafile.WrongFormat(".npz", head[:n])
	}
	a.members = map[string]*zip.File{}
	for _, member := range contents.File {
		name := strings.TrimSuffix(member.Name, ".npy")
		if a.members[name] != nil {
			return fmt.Errorf("two members are named %q, and either could be meant", name)
		}
		if !strings.HasSuffix(member.Name, "/") {
			a.names, a.members[name] = append(a.names, name), member
		}
	}
	return nil
}

var errNotOpen = errors.New("npy: the archive is nil, or was not made by OpenArchive")

// Close closes the file. Arrays that were loaded from it stay valid.
func (a *Archive) Close() error {
	if a == nil || a.file == nil {
		return errNotOpen
	}
	return a.file.Close()
}

// List describes the arrays, in the file's order. It reads only their headers, and leaves out members that
// are not .npy files.
func (a *Archive) List() ([]Info, error) {
	if a == nil || a.file == nil {
		return nil, errNotOpen
	}
	var infos []Info
	for _, name := range a.names {
		err := a.use(name, func(r io.Reader, _ int64) error {
			layout, _, err := readHeader(r)
			if err == nil {
				infos = append(infos, layout.Info(name))
			}
			return err
		})
		if _, other := errors.AsType[notNpy](err); err != nil && !other {
			return nil, datafile.Failure(fmt.Sprintf("npy: list %q in", name), a.file.Name(), err)
		}
	}
	return infos, nil
}

// LoadMember is [Load] for the array of an archive that has the given name, as in NumPy without ".npy".
// It checks the archive's checksum.
func LoadMember[T any](dev *gander.Device, a *Archive, name string) (x *array.Array[T], err error) {
	if a == nil || a.file == nil {
		return nil, errNotOpen
	}
	err = a.use(name, func(r io.Reader, size int64) error {
		x, err = readWhole[T](dev, r, size)
		return err
	})
	return x, datafile.Failure(fmt.Sprintf("npy: load %q from", name), a.file.Name(), err)
}

// use gives read the content of a member, and its size. That of a compressed member is only a claim,
// so it counts as unknown.
func (a *Archive) use(name string, read func(r io.Reader, size int64) error) error {
	const encrypted = 1 // among the flags
	member := a.members[name]
	switch {
	case member == nil:
		return datafile.Missing(a.names)
	case member.Flags&encrypted != 0:
		return errors.New("the member is encrypted")
	}
	r, err := member.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return fmt.Errorf("the member is compressed by method %d, and only NumPy's own, deflate, is supported", member.Method)
	}
	if err == nil {
		defer r.Close() //nolint:errcheck // it was only read
		size := int64(datafile.Unknown)
		if member.Method == zip.Store {
			size = int64(min(member.UncompressedSize64, member.CompressedSize64, uint64(a.size)))
		}
		err = read(r, size)
	}
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the archive is damaged: %w", err)
	}
	return err
}

// SaveArchive writes arrays as a .npz file, as numpy.savez does, in the order of their names and in the safe
// way of [Save]. A name may hold slashes, but must not lead out of the folder into which the file is unpacked.
func SaveArchive(path string, arrays map[string]array.AnyExpr) error {
	return datafile.Failure("npy: save", path, saveArchive(path, arrays, zip.Store))
}

// SaveCompressed is [SaveArchive] with compression, as numpy.savez_compressed is.
func SaveCompressed(path string, arrays map[string]array.AnyExpr) error {
	return datafile.Failure("npy: save", path, saveArchive(path, arrays, zip.Deflate))
}

func saveArchive(path string, arrays map[string]array.AnyExpr, method uint16) error {
	names := slices.Sorted(maps.Keys(arrays))
	sources := make([]*datafile.Source, len(names))
	for i, name := range names {
		if !fs.ValidPath(name+".npy") || strings.ContainsAny(name, "\\\x00") || strings.Index(name, ":") == 1 {
			return fmt.Errorf("%q cannot name a member of an archive: use a relative path in UTF-8, without .. or backslashes", name)
		}
		var err error
		if sources[i], err = datafile.NewSource(arrays[name]); err != nil {
			return fmt.Errorf("array %q: %w", name, err)
		}
	}
	epoch := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC) // so that equal arrays give equal files
	return safefile.Write(path, func(w io.Writer) error {
		archive := zip.NewWriter(w)
		for i, name := range names {
			member, err := archive.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: method, Modified: epoch})
			if err == nil {
				err = write(member, sources[i])
			}
			if err != nil {
				return fmt.Errorf("array %q: %w", name, err)
			}
		}
		return archive.Close()
	})
}
