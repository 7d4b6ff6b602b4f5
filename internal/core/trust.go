package core

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/gander-gpu/gander/internal/compile"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/probe"
)

// A verdict is what the first-use check found: "" if all was right, or else the wrong result. It is
// kept, for each model and driver, in memory and in a file of the cache. A failure to run the check may
// pass, as when another program has all the memory, so it is not kept.
var verdicts sync.Map

// verdictFile gives the key of a device's verdict, and its file if there is a cache.
func verdictFile(driver device.Device) (key, path string) {
	info := driver.Info()
	key = fmt.Sprintf("check %d of %q, with driver %q, for %q\n", probe.Version, info.Model, info.Driver, driver.Target().Name())
	if root := compile.CacheRoot(); root != "" {
		sum := sha256.Sum256([]byte(key))
		path = filepath.Join(root, "devices", fmt.Sprintf("%x", sum[:16]))
	}
	return key, path
}

// verdictEnd tells a whole file from one that is cut short.
const verdictEnd = "\nend\n"

func recall(key, path string) (verdict string, ok bool) {
	if known, ok := verdicts.Load(key + path); ok {
		return known.(string), true
	}
	text, _ := os.ReadFile(path)
	verdict, begins := strings.CutPrefix(string(text), key)
	verdict, ends := strings.CutSuffix(verdict, verdictEnd)
	return verdict, begins && ends
}

// trust fails for a device that gives wrong results. Unless again is set, it takes the word of an earlier check.
func trust(name string, driver device.Device, again bool) error {
	if driver.Target() == nil {
		return nil
	}
	key, path := verdictFile(driver)
	verdict, known := recall(key, path)
	if !known || again {
		var err error
		if verdict, err = check(name, driver); err != nil {
			return fmt.Errorf("it could not run the first-use check: %w", err)
		}
		verdicts.Store(key+path, verdict)
		if path != "" && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
			_ = os.WriteFile(path, []byte(key+verdict+verdictEnd), 0o600) // without it, the next program checks again
		}
	}
	if verdict != "" {
		return fmt.Errorf("it failed the first-use check: %s; `gander selftest %s` checks it again, and prints a report for a bug tracker", verdict, name)
	}
	return nil
}

// Recheck runs the first-use check, whatever it found before, and keeps the outcome.
func (d *Device) Recheck() error { return trust(d.name, d.driver, true) }

// checkPatience is long enough for a card that another program keeps busy.
const checkPatience = time.Minute

// ErrCheckHung is the error of a check whose work never ended. Its driver cannot be closed.
var ErrCheckHung = fmt.Errorf("its kernel had not ended after %v", checkPatience)

// borrowed is a driver that stays open, and whose work is in no profile, dump or cache.
type borrowed struct{ device.Device }

func (borrowed) Close() error { return nil }

// check runs package probe on a Device of its own, so that the user's has no trace of it.
func check(name string, driver device.Device) (verdict string, err error) {
	d, err := newDevice(name, borrowed{driver})
	if err != nil {
		return "", err
	}
	items := probe.Operands()
	raw := unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), len(items)*int(unsafe.Sizeof(items[0])))
	var array struct {
		span struct {
			Elements[probe.Item]
			Span
		}
	}
	buffer, err := d.Alloc(int64(len(raw)))
	if err == nil {
		array.span.Span = Span{Buffer: buffer, Reach: len(items), Shape: []int{len(items)}}
		err = d.Write(buffer, 0, raw)
	}
	if err == nil {
		err = d.Launch(Range([]int{probe.Items}).Group([]int{probe.GroupSize}), probe.Kernel, []any{&array})
	}
	ctx, cancel := context.WithTimeout(context.Background(), checkPatience)
	defer cancel()
	if err == nil {
		err = buffer.Read(ctx, raw, 0)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "", ErrCheckHung
	}
	if _, refused := errors.AsType[*compile.Error](err); refused { // it says what it lacks, which is no fault
		return "", d.Close()
	}
	return probe.Verify(items), errors.Join(err, d.Close())
}
