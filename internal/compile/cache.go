package compile

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/gander-gpu/gander/internal/registry"
)

// The cache on disk has a folder for each executable, and in it a file for each plan and each code: a
// checksum and a gob. It is only ever a way to save time, so every failure to use it is ignored.

// keptExecutables is how many of those folders are kept.
const keptExecutables = 32

// cacheDir is this executable's folder, or empty if there is to be none.
var cacheDir = sync.OnceValue(func() string {
	root := os.Getenv("GANDER_CACHE")
	if root == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		root = filepath.Join(base, "gander")
	}
	path, _ := os.Executable()
	file, err := os.Stat(path)
	if root == "off" || dumps != nil || err != nil {
		return ""
	}
	// The file's size and time stand for the compiler inside it. The rest guards against builds that fix the time.
	build, _ := debug.ReadBuildInfo()
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, path, file.Size(), file.ModTime().UnixNano(), build)
	packages := registry.All()
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		entries, _ := fs.ReadDir(packages[name], ".")
		for _, entry := range entries {
			text, _ := fs.ReadFile(packages[name], entry.Name())
			_, _ = fmt.Fprintln(hash, name, entry.Name(), len(text))
			hash.Write(text)
		}
	}
	return filepath.Join(root, folderPrefix+hex.EncodeToString(hash.Sum(nil)[:16]))
})

const folderPrefix = "kernels-"

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// cacheKey names a request within this executable, or is empty if it is not to be cached.
func cacheKey(r Request) string {
	name := "check"
	if r.Target != nil {
		name = r.Target.Name()
	}
	if name == "" || cacheDir() == "" {
		return ""
	}
	// Addresses change from run to run; the distances between them do not.
	origin := reflect.ValueOf(digest)
	text := fmt.Appendln(nil, name, r.ArgSize, r.Rank, r.Group, r.Composites)
	for _, fn := range append([]reflect.Value{r.Kernel}, r.Funcs...) {
		typ := reflect.ValueOf(fn.Type()).Pointer() - reflect.ValueOf(origin.Type()).Pointer()
		text = fmt.Appendln(text, runtime.FuncForPC(fn.Pointer()).Name(), fn.Type(), fn.Pointer()-origin.Pointer(), typ)
	}
	return digest(string(text))
}

func variantKey(key string, facts []bool) string {
	if key == "" {
		return ""
	}
	return digest(fmt.Sprint(key, facts))
}

func checksum(key string, payload []byte) []byte {
	sum := sha256.Sum256(append([]byte(key), payload...))
	return sum[:]
}

func restore[T any](key string, value *T) bool {
	if key == "" {
		return false
	}
	data, err := os.ReadFile(filepath.Join(cacheDir(), key))
	if err != nil || len(data) < sha256.Size || !bytes.Equal(data[:sha256.Size], checksum(key, data[sha256.Size:])) {
		return false
	}
	return gob.NewDecoder(bytes.NewReader(data[sha256.Size:])).Decode(value) == nil
}

// save needs no lock and no rename: a file that two processes write at once, or that is cut short,
// fails its checksum.
func save[T any](key string, value T) {
	var payload bytes.Buffer
	if key != "" && makeCacheDir() == nil && gob.NewEncoder(&payload).Encode(value) == nil {
		_ = os.WriteFile(filepath.Join(cacheDir(), key), append(checksum(key, payload.Bytes()), payload.Bytes()...), 0o600)
	}
}

// makeCacheDir also removes the folders that were written to longest ago.
var makeCacheDir = sync.OnceValue(func() error {
	if err := os.MkdirAll(cacheDir(), 0o700); err != nil {
		return err
	}
	root := os.DirFS(filepath.Dir(cacheDir()))
	written := map[string]time.Time{}
	names, _ := fs.Glob(root, folderPrefix+"????????????????????????????????")
	for _, name := range names {
		if info, err := fs.Stat(root, name); err == nil && name != filepath.Base(cacheDir()) {
			written[name] = info.ModTime()
		}
	}
	names = slices.SortedFunc(maps.Keys(written), func(a, b string) int { return written[b].Compare(written[a]) })
	go func() { // it may take seconds, and what is left undone waits for the next program
		for _, name := range names[min(len(names), keptExecutables-1):] {
			_ = os.RemoveAll(filepath.Join(filepath.Dir(cacheDir()), name))
		}
	}()
	return nil
})
