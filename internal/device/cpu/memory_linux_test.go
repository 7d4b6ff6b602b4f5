package cpu

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/x86"
)

func eachTarget(t *testing.T, test func(t *testing.T, dev device.Device)) {
	for _, target := range []*x86.Target{x86.AVX512, x86.AVX2} {
		t.Run(target.Name(), func(t *testing.T) {
			dev, err := OpenTarget(target)
			if err != nil {
				t.Skip(err)
			}
			test(t, dev)
			must(t, dev.Close())
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, dev device.Device, body func(b *ir.Builder)) device.Kernel {
	t.Helper()
	b := ir.NewBuilder(t.Name(), [3]int{1, 1, 256})
	body(b)
	b.Exit()
	code, err := dev.Target().Emit(b.Finish())
	must(t, err)
	k, err := dev.Load(code)
	must(t, err)
	return k
}

func launch(t *testing.T, k device.Kernel, items int, args ...uintptr) {
	t.Helper()
	words := append([]uintptr{1, 1, uintptr(items), 0, 0, 0, 0}[:ir.FirstArg/8], args...)
	must(t, k.Launch(&device.Launch{Extent: [3]int{1, 1, items}, Args: bytesOf(words)}))
}

// fenced gives memory with a page on either side that any access faults on.
func fenced(t *testing.T, size int) []byte {
	page := os.Getpagesize()
	all, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	must(t, err)
	t.Cleanup(func() { must(t, unix.Munmap(all)) })
	must(t, unix.Mprotect(all[page:][:size], unix.PROT_READ|unix.PROT_WRITE))
	return all[page:][:size]
}

// indexings are the ways to the element of an item that lead to different instructions.
var indexings = map[string]func(b *ir.Builder, i, loaded *ir.Value) *ir.Value{
	"stepping": func(_ *ir.Builder, i, _ *ir.Value) *ir.Value { return i },
	"clamped":  func(b *ir.Builder, i, _ *ir.Value) *ir.Value { return b.OpInt(ir.Min, i, 1000) },
	"loaded":   func(_ *ir.Builder, _, loaded *ir.Value) *ir.Value { return loaded },
	"wide": func(b *ir.Builder, _, loaded *ir.Value) *ir.Value {
		return b.OpInt(ir.Max, b.Resize(ir.I64, loaded), -1)
	},
	"small": func(b *ir.Builder, _, loaded *ir.Value) *ir.Value { return b.OpInt(ir.And, loaded, 31) },
	"byte":  func(b *ir.Builder, _, loaded *ir.Value) *ir.Value { return b.OpInt(ir.And, loaded, 255) },
}

// Only the active lanes' elements are read and written, though all around them would fault.
func TestAccessesStayInBounds(t *testing.T) {
	const area = 1 << 16
	eachTarget(t, func(t *testing.T, dev device.Device) {
		src, dst, list := fenced(t, area), fenced(t, area), fenced(t, area)
		r := rand.New(rand.NewPCG(1, 2))
		for i := range src {
			src[i] = byte(r.Uint32() | 1)
		}
		indexes := unsafe.Slice((*int32)(unsafe.Pointer(&list[0])), area/4)
		for name, index := range indexings {
			for _, size := range []int{1, 2, 4, 8} {
				for _, step := range []int{1, -1, 2, 3, -4, 8, 9, 40} {
					stride, typ := step*size, ir.I32
					if size == 8 {
						typ = ir.I64
					}
					k := load(t, dev, func(b *ir.Builder) {
						arg := func(i int64) *ir.Value { return b.Arg(ir.Ptr, ir.FirstArg+8*i) }
						i := b.Pure(ir.Item, ir.I32, 0, 2)
						loaded := b.Load(ir.I32, 4, 0, b.Index(arg(2), i, 4))
						b.When(b.OpInt(ir.Lt, loaded, 0), b.Exit)
						i = index(b, i, loaded)
						b.Store(int64(size), b.Index(arg(1), i, int64(stride)), b.Load(typ, int64(size), 0, b.Index(arg(0), i, int64(stride))))
					})
					for round := range 24 {
						// The items from first up to end are active, and in some rounds only most of them.
						items := []int{1, 32, 64, 101}[round%4]
						if name == "small" {
							items = min(items, 32)
						}
						first, end := 0, items
						if round >= 8 {
							first = r.IntN(items)
							end = first + 1 + r.IntN(items-first)
						}
						low, high := min(first*stride, (end-1)*stride), max(first*stride, (end-1)*stride)+size
						origin := []int{-low, area - high}[round/4%2]
						want := make([]byte, area)
						for i := range items {
							if indexes[i] = -1; first <= i && i < end && (round < 16 || r.IntN(4) > 0) {
								indexes[i] = int32(i)
								copy(want[origin+i*stride:][:size], src[origin+i*stride:])
							}
						}
						clear(dst)
						launch(t, k, items, address(&src[0])+uintptr(origin), address(&dst[0])+uintptr(origin), address(&list[0]))
						if !bytes.Equal(dst, want) {
							t.Fatalf("%s index, %d bytes every %d, items %d to %d of %d: wrong result", name, size, stride, first, end, items)
						}
					}
					k.Release()
				}
			}
		}
	})
}

// A large output bypasses the caches, where its address allows that.
func TestLargeOutput(t *testing.T) {
	eachTarget(t, func(t *testing.T, dev device.Device) {
		dst := fenced(t, largeOutput+4096)
		for _, size := range []int64{1, 2, 4, 8} {
			k := load(t, dev, func(b *ir.Builder) {
				i := b.ID(ir.Item, 2)
				b.Store(size, b.Index(b.Arg(ir.Ptr, ir.FirstArg), i, size), i)
			})
			for _, skip := range []int64{0, 8} {
				items := largeOutput/size + 5
				launch(t, k, int(items), address(&dst[skip]))
				for i := int64(0); i < items; i += 1 + min(i, items-i)/100 {
					if got := dst[skip+i*size:][:size]; got[0] != byte(i) || got[size-1] != byte(i>>(8*size-8)) {
						t.Fatalf("element %d of %d bytes, from byte %d, is %x", i, size, skip, got)
					}
				}
			}
			k.Release()
		}
	})
}

// protection gives the permissions of the page at an address, or nothing if it is not mapped.
func protection(t *testing.T, at uintptr) string {
	maps, err := os.ReadFile("/proc/self/maps")
	must(t, err)
	for line := range strings.Lines(string(maps)) {
		var from, to uintptr
		var permissions string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &from, &to, &permissions); err == nil && from <= at && at < to {
			return permissions
		}
	}
	return ""
}

func TestCodeIsReadOnlyAndReleased(t *testing.T) {
	eachTarget(t, func(t *testing.T, dev device.Device) {
		k := load(t, dev, func(*ir.Builder) {})
		at := address(&k.(*kernel).routines[0].code[0])
		if got := protection(t, at); got != "r-xp" {
			t.Errorf("loaded code is %q", got)
		}
		if k.Release(); strings.Contains(protection(t, at), "x") {
			t.Error("released code is still mapped")
		}
	})
}
