package cublas

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/native"
)

// Type is a cudaDataType.
type Type uintptr

// The types of elements.
const (
	Float32    Type = 0
	Float64    Type = 1
	Float16    Type = 2
	Complex64  Type = 4
	Complex128 Type = 5
	BFloat16   Type = 14
)

const (
	compute32F, compute64F = 68, 70
	defaultAlgorithm       = ^uintptr(0)
	// fullPrecisionSums is CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION. Without it, the parts of a long
	// sum may be rounded to 16 bits.
	fullPrecisionSums = 16
)

// library is the entry points of one version.
type library struct {
	create, destroy, setStream, setMathMode, gemm, statusString native.Func
}

func (l *library) functions() map[string]*native.Func {
	return map[string]*native.Func{
		"cublasCreate_v2": &l.create, "cublasDestroy_v2": &l.destroy, "cublasSetStream_v2": &l.setStream,
		"cublasSetMathMode": &l.setMathMode, "cublasGemmStridedBatchedEx": &l.gemm, "cublasGetStatusString": &l.statusString,
	}
}

var versions = []func() (*library, error){version(13), version(12)}

func version(major int) func() (*library, error) {
	return sync.OnceValues(func() (*library, error) {
		name := fmt.Sprintf("libcublas.so.%d", major)
		if runtime.GOOS == "windows" {
			name = fmt.Sprintf("cublas64_%d.dll", major)
		}
		file, err := native.Open(name)
		if err != nil {
			return nil, err
		}
		l := new(library)
		for symbol, f := range l.functions() {
			if *f, err = file.Func(symbol); err != nil {
				return nil, err
			}
		}
		return l, nil
	})
}

func (l *library) check(status uintptr) error {
	if status = uintptr(uint32(status)); status != 0 {
		return fmt.Errorf("cuBLAS: %s", native.String(native.Pointer[byte](l.statusString.Call(status))))
	}
	return nil
}

// Handle is cuBLAS's state for one GPU, whose context must be current in each call. It is safe for concurrent use.
type Handle struct {
	*library
	mu     sync.Mutex // keeps a product with the stream that was set for it
	handle uintptr
}

// Open starts the newest version that works with the current context.
func Open() (*Handle, error) {
	var errs []error
	for _, load := range versions {
		l, err := load()
		if err == nil {
			h := &Handle{library: l}
			if err = h.start(); err == nil {
				return h, nil
			}
		}
		errs = append(errs, err)
	}
	return nil, errors.Join(errs...)
}

func (h *Handle) start() error {
	if err := h.check(h.create.Call(uintptr(unsafe.Pointer(&h.handle)))); err != nil {
		return err
	}
	if err := h.check(h.setMathMode.Call(h.handle, fullPrecisionSums)); err != nil {
		return errors.Join(err, h.Close())
	}
	return nil
}

// Close frees the handle.
func (h *Handle) Close() error { return h.check(h.destroy.Call(h.handle)) }

// Layout is how a batch of matrices lies in memory, in elements.
type Layout struct {
	ByColumns bool // the elements of a column are neighbours; otherwise those of a row are
	Pitch     int  // from one of those to the next; at least as many as it has elements
	Stride    int  // from one matrix to the next
}

// Product is a batch of products of M×K by K×N matrices. Its sizes and pitches fit an int32.
type Product struct {
	Type             Type
	Batches, M, N, K int
	A, B             Layout
}

// Multiply queues the product on a stream. The result at c is contiguous and row-major.
func (h *Handle) Multiply(stream uintptr, p Product, a, b, c uintptr) error {
	// The factors of the product and of c's old content have the type of the sums.
	var one, zero complex128
	compute := uintptr(compute64F)
	if one = 1; p.Type != Float64 && p.Type != Complex128 {
		*(*complex64)(unsafe.Pointer(&one)), compute = 1, compute32F
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.check(h.setStream.Call(h.handle, stream)); err != nil {
		return err
	}
	// cuBLAS goes by columns, and so sees the transposes: Cᵀ = Bᵀ·Aᵀ.
	return h.check(h.gemm.Call(h.handle, p.B.operation(), p.A.operation(), uintptr(p.N), uintptr(p.M), uintptr(p.K),
		uintptr(unsafe.Pointer(&one)),
		b, uintptr(p.Type), uintptr(p.B.Pitch), uintptr(p.B.Stride),
		a, uintptr(p.Type), uintptr(p.A.Pitch), uintptr(p.A.Stride),
		uintptr(unsafe.Pointer(&zero)),
		c, uintptr(p.Type), uintptr(p.N), uintptr(p.M*p.N),
		uintptr(p.Batches), compute, defaultAlgorithm))
}

func (l Layout) operation() uintptr {
	const asItIs, transposed = 0, 1
	if l.ByColumns {
		return transposed
	}
	return asItIs
}
