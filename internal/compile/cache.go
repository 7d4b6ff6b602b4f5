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
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/gander-gpu/gander/internal/registry"
)

// The cache on disk has a folder for each executable, and in it a gob for each plan and each code.

// disk is this executable's store, or nil if there is to be none.
var disk = sync.OnceValue(func() *store {
	root := CacheRoot()
	path, _ := os.Executable()
	file, err := os.Stat(path)
	if root == "" || dumps != nil || err != nil {
		return nil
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
	return &store{root, folderPrefix + hex.EncodeToString(hash.Sum(nil)[:16]), cacheSize / blockSize}
})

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
	if name == "" || r.Unseen || disk() == nil {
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

func restore[T any](key string, value *T) bool {
	if key == "" {
		return false
	}
	payload, ok := disk().get(key)
	return ok && gob.NewDecoder(bytes.NewReader(payload)).Decode(value) == nil
}

func save[T any](key string, value T) {
	var payload bytes.Buffer
	if key != "" && gob.NewEncoder(&payload).Encode(value) == nil {
		disk().put(key, payload.Bytes())
	}
}
