package linalg

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/cublas"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/num"
)

// vendorTerms is the number of terms, in all the sums of a product, from which loading a vendor's library pays.
const vendorTerms = 1 << 31

func (p product[T]) wantsVendor(how Method) bool {
	return how == Fast || how == 0 && sizeOf[T]() == 2 && float64(p.batches*p.m*p.n)*float64(p.k) >= vendorTerms
}

// multiplyInCuBLAS reports false if cuBLAS is absent or cannot take the product. It may evaluate p's factors.
func multiplyInCuBLAS[T Element](p *product[T], out *array.Array[T]) (done bool, err error) {
	dev := (*core.Device)(p.dev)
	typ, ok := cuBLASType[T](dev)
	if !ok || !strings.HasPrefix(dev.Name(), "cuda") || max(p.batches, p.m, p.n, p.k) > math.MaxInt32 {
		return false, nil
	}
	handle, absent := dev.Companion("cuBLAS", func() (io.Closer, error) { return cublas.Open() })
	if absent != nil {
		return false, nil
	}
	p.a, p.b = p.a.settled(p.ts, math.MaxInt), p.b.settled(p.ts, math.MaxInt)
	a, aFits := p.a.layout()
	b, bFits := p.b.layout()
	if !aFits || !bFits {
		return false, nil
	}
	job := cublas.Product{Type: typ, Batches: p.batches, M: p.m, N: p.n, K: p.k, A: a, B: b}
	reads, writes := []*core.Span{&fuse.NodeOf(p.a.x).Span, &fuse.NodeOf(p.b.x).Span}, []*core.Span{&fuse.NodeOf(out).Span}
	return true, dev.Foreign("cuBLAS product", reads, writes, func(stream uintptr, at []uintptr) error {
		return handle.(*cublas.Handle).Multiply(stream, job, at[0], at[1], at[2])
	})
}

func cuBLASType[T Element](dev *core.Device) (cublas.Type, bool) {
	switch any((*T)(nil)).(type) {
	case *num.Float16:
		return cublas.Float16, true
	case *num.BFloat16:
		return cublas.BFloat16, dev.Has(ir.MultiplyBF16)
	}
	types := [2]cublas.Type{cublas.Float32, cublas.Complex64}
	if isDouble[T]() {
		types = [2]cublas.Type{cublas.Float64, cublas.Complex128}
	}
	return types[bit(isComplex[T]())], !isSmall[T]()
}

// layout describes an array as cuBLAS takes it, if it can.
func (f factor[E]) layout() (l cublas.Layout, ok bool) {
	n := fuse.NodeOf(f.x)
	if n.Err != nil || !n.AlignedTo(sizeOf[E]()) { // CUDA aligns a complex number to its size, and Go to half that
		return l, false
	}
	all, bounds := n.AppendStretched(nil, len(f.shape)), []int{0, f.cuts[0], f.cuts[1], len(f.shape)}
	var size, stride [3]int // of each band, which must act as one axis
	for band := range size {
		size[band] = 1
		for i, length := range slices.Backward(f.shape[bounds[band]:bounds[band+1]]) {
			step := all[bounds[band]+i]
			if size[band] == 1 {
				stride[band] = step
			} else if length > 1 && step != stride[band]*size[band] {
				return l, false
			}
			size[band] *= length
		}
	}
	inner, outer := columnBand, rowBand
	if l.ByColumns = stride[inner] != 1 && size[inner] > 1; l.ByColumns {
		inner, outer = outer, inner
	}
	if l.Pitch, l.Stride = stride[outer], stride[batchBand]; size[outer] == 1 {
		l.Pitch = size[inner]
	}
	return l, (stride[inner] == 1 || size[inner] == 1) && size[inner] <= l.Pitch && l.Pitch <= math.MaxInt32 && l.Stride >= 0
}
