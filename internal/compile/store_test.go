package compile

import (
	"bufio"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

const testLimit = 256 // blocks

func storeOf(root string, executable int) *store {
	return &store{root, folderPrefix + digest(fmt.Sprint(executable)), testLimit}
}

// entry gives the key number n and what it holds, which is up to 10 blocks long.
func entry(n int) (key string, payload []byte) {
	key = digest(fmt.Sprint(n))
	return key, bytes.Repeat([]byte(key), 1+n*337%1200)
}

func usage(t *testing.T, root string) (total int64) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || name == tally {
			return err
		}
		info, err := d.Info()
		if err == nil {
			total += blocks(info.Size())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return total
}

func TestStoreKeepsToItsSize(t *testing.T) {
	root := t.TempDir()
	foreign := filepath.Join(root, "notes")
	if err := os.WriteFile(foreign, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for n := range 150 {
		s := storeOf(root, n/3) // each program writes little
		key, payload := entry(n)
		s.put(key, payload)
		if got, ok := s.get(key); !ok || !bytes.Equal(got, payload) {
			t.Fatalf("entry %d is missing at once", n)
		}
		if used := usage(t, root) - 1; used > testLimit || n > 100 && used < testLimit/2 {
			t.Fatalf("after %d entries, %d of %d blocks are in use", n, used, testLimit)
		}
	}
	if names, _ := os.ReadDir(root); len(names) > 40 {
		t.Errorf("%d folders are left", len(names))
	}
	if _, err := os.Stat(foreign); err != nil {
		t.Errorf("a file that is not the cache's has gone: %v", err)
	}
}

func TestStoreKeepsWhatIsUsed(t *testing.T) {
	s, long := storeOf(t.TempDir(), 0), time.Now().Add(-2*useInterval)
	for n := range 100 {
		key, payload := entry(n)
		s.put(key, payload)
		if err := os.Chtimes(filepath.Join(s.root, s.folder, key), long, long); err != nil {
			t.Fatal(err)
		}
		if _, ok := s.get(digest("0")); !ok {
			t.Fatalf("the entry in use was dropped for entry %d", n)
		}
	}
	if s.put("huge", make([]byte, testLimit*blockSize)); usage(t, s.root) > testLimit {
		t.Error("an entry larger than the cache was written")
	}
}

func TestStoreSurvivesWritersThatAreKilled(t *testing.T) {
	const variable, keys, writers = "GANDER_TEST_STORE", 80, 3
	if root := os.Getenv(variable); root != "" {
		for n := range 20 * keys {
			if storeOf(root, 0).put(entry(n % keys)); n == keys {
				fmt.Println("under way")
			}
		}
		return
	}
	s, hits := storeOf(t.TempDir(), 0), 0
	read := func() {
		for n := range keys {
			key, payload := entry(n)
			if got, ok := s.get(key); ok && !bytes.Equal(got, payload) {
				t.Errorf("entry %d has %d wrong bytes", n, len(got))
			} else if ok {
				hits++
			}
		}
	}
	for range 3 {
		var running []*exec.Cmd
		for range writers {
			cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
			cmd.Env = append(os.Environ(), variable+"="+s.root)
			output, _ := cmd.StdoutPipe()
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			bufio.NewScanner(output).Scan()
			running = append(running, cmd)
		}
		for _, cmd := range running {
			read()
			_, _ = cmd.Process.Kill(), cmd.Wait()
		}
		read()
	}
	for n := range keys { // whatever was left half done, the cache works and returns to its size
		key, payload := entry(n)
		s.put(key, payload)
		if _, ok := s.get(key); !ok {
			t.Errorf("entry %d could not be written again", n)
		}
	}
	if used := usage(t, s.root); hits == 0 || used > testLimit {
		t.Errorf("%d entries were read, and %d of %d blocks are in use", hits, used, testLimit)
	}
}
