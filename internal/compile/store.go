package compile

import (
	"bytes"
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A store is one executable's folder in the cache on disk. It is only ever a way to save time, so every
// failure to use it is ignored.
//
// Processes share the cache with no lock and no rename: a file that two write at once, or that is cut
// short, fails its checksum.
type store struct {
	root, folder string
	limit        int64 // of all folders together, in blocks
}

const (
	folderPrefix = "kernels-"
	anyDigest    = "????????????????????????????????"
	// tally has a byte for each block written since the cache was last trimmed, by whichever process.
	// So few programs ever list the cache, and yet many short ones cannot overfill it.
	tally = folderPrefix + "written"

	blockSize = 4096
	cacheSize = 256 << 20
	// useInterval is how stale the time of a file may get while it is used.
	useInterval = time.Hour
)

func blocks(bytes int64) int64 { return bytes/blockSize + 1 }

// slack is how much may be written between two trims.
func (s *store) slack() int64 { return s.limit / 8 }

func checksum(key string, payload []byte) []byte {
	sum := sha256.Sum256(append([]byte(key), payload...))
	return sum[:]
}

func (s *store) get(key string) (payload []byte, ok bool) {
	path := filepath.Join(s.root, s.folder, key)
	info, err := os.Stat(path)
	if err != nil || blocks(info.Size()) > s.slack() {
		return nil, false
	}
	data, err := os.ReadFile(path)
	if err != nil || len(data) < sha256.Size || !bytes.Equal(data[:sha256.Size], checksum(key, data[sha256.Size:])) {
		return nil, false
	}
	if now := time.Now(); now.Sub(info.ModTime()) > useInterval {
		_ = os.Chtimes(path, now, now)
	}
	return data[sha256.Size:], true
}

func (s *store) put(key string, payload []byte) {
	data, dir := append(checksum(key, payload), payload...), filepath.Join(s.root, s.folder)
	size := blocks(int64(len(data)))
	if size > s.slack() || os.MkdirAll(s.root, 0o700) != nil {
		return
	}
	// Counting comes first, so that being killed leaves nothing uncounted.
	written, err := s.count(size)
	if err == nil && written > s.slack() {
		s.trim()
		_, err = s.count(size)
	}
	if err == nil && os.MkdirAll(dir, 0o700) == nil {
		_ = os.WriteFile(filepath.Join(dir, key), data, 0o600)
	}
}

// count adds to the tally, and gives its total.
func (s *store) count(blocks int64) (int64, error) {
	file, err := os.OpenFile(filepath.Join(s.root, tally), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	if _, err := file.Write(make([]byte, blocks)); err != nil {
		return 0, err
	}
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// trim removes the files that were used longest ago, until there is slack again.
func (s *store) trim() {
	type file struct {
		name string
		fs.FileInfo
	}
	var files []file
	root := os.DirFS(s.root)
	names, _ := fs.Glob(root, folderPrefix+anyDigest+"/"+anyDigest)
	for _, name := range names {
		if info, err := fs.Stat(root, name); err == nil {
			files = append(files, file{name, info})
		}
	}
	slices.SortFunc(files, func(a, b file) int { return b.ModTime().Compare(a.ModTime()) })
	room := s.limit - s.slack()
	for _, f := range files {
		if room -= blocks(f.Size()); room < 0 {
			_ = os.Remove(filepath.Join(s.root, f.name))
		}
	}
	folders, _ := fs.Glob(root, folderPrefix+anyDigest)
	for _, name := range append(folders, tally) {
		_ = os.Remove(filepath.Join(s.root, name)) // which leaves a folder that is not empty
	}
}
