package random

import (
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/kernel"
)

// A batch is the elements that one block of bits is spent on, which follow each other in row-major order.
type batch struct {
	key  Key
	id   int
	bits block
}

// more gives further bits for one element of the batch.
func (b batch) more(element int) Stream {
	return Stream{key: b.key, id: uint64(b.id), place: uint64(element+1) << 32}
}

// A sampler gives an element of a batch, from a distribution with the parameters p.
type sampler[T, P any] = func(b batch, element int, p P) T

// fill spends the given number of bytes of the generator's next key on each element of dst.
func fill[T, P any](g *Generator, dst *array.Array[T], bytes int, sample sampler[T, P], parameters P) error {
	if g == nil {
		return errNoGenerator
	}
	n := fuse.NodeOf(dst)
	if err := (*core.Device)(n.Device()).RefuseInRecording("draw new random numbers"); err != nil {
		return err
	}
	key := g.Key()
	if err := n.Writable(); err != nil {
		return err
	}
	p := fuse.NewPlan(n.Shape, n)
	defer p.Close()
	p.SplitAt()
	size := sizeOf[block]() / bytes
	return p.Launch(gander.Range(ceil.Div(n.Len(), size)), fillBatches[T, P], key, n.Len(), p.Const(size), sample, parameters, p.Writer(0))
}

//gander:unchecked
func fillBatches[T, P any](t kernel.Thread, key Key, n int, size func() int, sample sampler[T, P], parameters P, store func(i int, v T)) {
	b, first := batch{key, t.Index(), key.block(uint64(t.Index()), 0)}, t.Index()*size()
	var values [16]T
	for k := range size() {
		values[k] = sample(b, k, parameters)
	}
	if first+size() <= n { // so that the stores become one
		for k := range size() {
			store(first+k, values[k])
		}
		return
	}
	for k := range size() - 1 {
		if first+k < n {
			store(first+k, values[k])
		}
	}
}

// fresh makes an array, and has its elements written.
func fresh[T any](dev *gander.Device, shape []int, write func(*array.Array[T]) error) *array.Array[T] {
	a := new(array.Array[T])
	fuse.SetArray[T](fuse.Blank(a), dev, slices.Clone(shape))
	fuse.Blank(a).Fail(write(a))
	return a
}
