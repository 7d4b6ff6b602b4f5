package cpu

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/ir"
)

func noise(t *testing.T, size int) []byte {
	data, r := fenced(t, size), rand.New(rand.NewPCG(3, 4))
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	return data
}

func wordFor(size int) ir.Type {
	if size == 8 {
		return ir.I64
	}
	return ir.I32
}

// Each item rotates the fields of its record, and the last record ends where memory does.
func TestRecords(t *testing.T) {
	const area = 1 << 16
	eachTarget(t, func(t *testing.T, dev device.Device) {
		src, dst := noise(t, area), fenced(t, area)
		for _, size := range []int{1, 2, 4, 8} {
			for _, fields := range []int{2, 3, 4, 5, 6, 8, 12, 16, 32} {
				stride := size * fields
				k := load(t, dev, func(b *ir.Builder) {
					field := func(array int64, k int) *ir.Value {
						return b.Field(b.Index(b.Arg(ir.Ptr, ir.FirstArg+8*array), b.Pure(ir.Item, ir.I32, 0, 2), int64(stride)), int64(k*size))
					}
					values := make([]*ir.Value, fields)
					for k := range values {
						values[k] = b.Load(wordFor(size), int64(size), 0, field(0, k))
					}
					for k := range values {
						b.Store(int64(size), field(1, k), b.OpInt(ir.Xor, values[(k+1)%fields], -1))
					}
				})
				for _, items := range []int{1, 64, 101} {
					origin, want := area-items*stride, make([]byte, area)
					for i := range items * stride {
						want[origin+i] = ^src[origin+i/stride*stride+(i+size)%stride]
					}
					clear(dst)
					if launch(t, k, items, address(&src[origin]), address(&dst[origin])); !bytes.Equal(dst, want) {
						t.Errorf("%d records of %d fields of %d bytes: wrong result", items, fields, size)
					}
				}
				k.Release()
			}
		}
	})
}

// The lanes of one set store at their ranks in another, and the last store ends where memory does.
func TestStoresAtRanks(t *testing.T) {
	const area = 1 << 16
	eachTarget(t, func(t *testing.T, dev device.Device) {
		src, dst := noise(t, area), fenced(t, area)
		for _, size := range []int{4, 8} {
			b := ir.NewBuilder(t.Name(), [3]int{1, 1, ir.SubgroupSize})
			lane := b.Pure(ir.LocalIndex, ir.I32, 0, 0)
			own := b.Op(ir.Shl, b.Int(ir.I32, 1), lane)
			within := func(arg int64) *ir.Value {
				return b.OpInt(ir.Ne, b.Op(ir.And, b.Arg(ir.I32, ir.FirstArg+8*arg), own), 0)
			}
			rank := b.Op(ir.PopCount, b.Op(ir.And, b.Emit(ir.Ballot, ir.I32, 0, within(2)), b.OpInt(ir.Add, own, -1)))
			b.When(within(3), func() {
				x := b.Load(wordFor(size), int64(size), 0, b.Index(b.Arg(ir.Ptr, ir.FirstArg), lane, int64(size)))
				b.Store(int64(size), b.Index(b.Arg(ir.Ptr, ir.FirstArg+8), rank, int64(size)), x)
			})
			b.Exit()
			code, err := dev.Target().Emit(b.Finish())
			must(t, err)
			k, err := dev.Load(code)
			must(t, err)
			for _, c := range []struct{ ranked, storing uint32 }{
				{1, 1}, {1 << 31, 1 << 31}, {0xFFFFFFFF, 0xFFFFFFFF}, {0x9A00F1C3, 0x9A00F1C3}, {0x9A00F1C3, 0x8A0010C2},
			} {
				var want []byte
				for lane := range ir.SubgroupSize {
					if c.storing>>lane&1 != 0 {
						want = append(want, src[lane*size:][:size]...)
					} else if c.ranked>>lane&1 != 0 {
						want = append(want, make([]byte, size)...)
					}
				}
				clear(dst)
				got, args := dst[area-len(want):], make([]uintptr, ir.FirstArg/8)
				copy(args, []uintptr{1, 1, ir.SubgroupSize})
				args = append(args, address(&src[0]), address(&got[0]), uintptr(c.ranked), uintptr(c.storing))
				must(t, k.Launch(&device.Launch{Extent: [3]int{1, 1, ir.SubgroupSize}, Groups: [3]int{1, 1, 1}, Args: bytesOf(args)}))
				if !bytes.Equal(got, want) {
					t.Errorf("%d bytes from lanes %#x of %#x: got %x, want %x", size, c.storing, c.ranked, got, want)
				}
			}
			k.Release()
		}
	})
}

func bytesOf(words []uintptr) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 8*len(words))
}

// Each item negates some fields of a record far from its neighbours'. Inactive items have wild indices, and the
// fields of the first and last records touch the ends of memory.
func TestScatteredRecords(t *testing.T) {
	const area, stride, records = 1 << 16, 200, 300
	eachTarget(t, func(t *testing.T, dev device.Device) {
		src, dst := noise(t, area), fenced(t, area)
		picks := make([]int32, records)
		for i, record := range rand.New(rand.NewPCG(5, 6)).Perm(records) {
			if picks[i] = int32(record); i%7 == 3 && record > 0 && record < records-1 {
				picks[i] = -1 << 22
			}
		}
		for _, size := range []int{1, 2, 4, 8} {
			for _, fields := range [][]int{{0, 0}, {0, 1}, {0, 1, 2, 3}, {3, 0, 2}, {6, 5, 4, 3, 2, 1, 0}, {0, 1, 2, 3, 5, 6, 7, 8, 9}, rand.New(rand.NewPCG(7, 8)).Perm(21)} {
				for _, loaded := range []bool{false, true} {
					k := load(t, dev, func(b *ir.Builder) {
						record := b.Pure(ir.Item, ir.I32, 0, 2)
						if loaded {
							record = b.Load(ir.I32, 4, 0, b.Index(b.Arg(ir.Ptr, ir.FirstArg+16), record, 4))
						}
						field := func(array int64, k int) *ir.Value {
							return b.Field(b.Index(b.Arg(ir.Ptr, ir.FirstArg+8*array), record, stride), int64(k*size))
						}
						b.When(b.Op(ir.Le, b.Int(ir.I32, 0), record), func() {
							var values []*ir.Value
							for _, k := range fields {
								values = append(values, b.Load(wordFor(size), int64(size), 0, field(0, k)))
							}
							for i, k := range fields {
								b.Store(int64(size), field(1, k), b.OpInt(ir.Xor, values[i], -1))
							}
						})
					})
					for _, origin := range []int{0, area - (records-1)*stride - (slices.Max(fields)+1)*size} {
						want := make([]byte, area)
						for record := range records {
							for at := range stride {
								if i := origin + record*stride + at; slices.Contains(fields, at/size) && (!loaded || slices.Contains(picks, int32(record))) {
									want[i] = ^src[i]
								}
							}
						}
						clear(dst)
						if launch(t, k, records, address(&src[origin]), address(&dst[origin]), address(&picks[0])); !bytes.Equal(dst, want) {
							t.Errorf("fields %v of %d bytes from %d, by loaded indices %t: wrong result", fields, size, origin, loaded)
						}
					}
					k.Release()
				}
			}
		}
	})
}
