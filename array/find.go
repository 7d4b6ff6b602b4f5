package array

import (
	"bytes"
	"unsafe"

	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/native"
)

// Find gives the first row-major index at which mask is true, or -1, in an array with no axes. It is a
// [Reduce], but stops at that index in a contiguous array in the host's memory.
func Find(mask Expr[bool]) *Array[int] {
	if n := fuse.NodeOf(mask); n.Err == nil && n.IsArray() && n.Strides == nil && n.Len() > 0 && (*core.Device)(n.Device()).OnHost() {
		return findOnHost(n)
	}
	return reduce(MapIndexed(mask, indexIf), nil, commuting(earlier, -1))
}

func indexIf(i int, chosen bool) int { return choose(chosen, i, -1) }
func earlier(i, j int) int           { return int(min(uint(i), uint(j))) }

func findOnHost(mask *fuse.Node) *Array[int] {
	out, n := empty[int](mask.Device(), nil), mask.Len()
	reads, writes := []*core.Span{&mask.Span}, []*core.Span{&fuse.NodeOf(out).Span}
	return out.failing((*core.Device)(mask.Device()).Foreign("findOnHost", reads, writes, func(_ uintptr, addresses []uintptr) error {
		*native.Pointer[int](addresses[1]) = bytes.IndexByte(unsafe.Slice(native.Pointer[byte](addresses[0]), n), 1)
		return nil
	}))
}
