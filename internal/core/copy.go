package core

import (
	"runtime"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/ir"
)

// A driver's copy beats a kernel up to these sizes: on the host it takes one core, and a GPU's driver
// starts a small copy sooner than a kernel, and a larger one later.
const maxHostCopy, maxQueuedCopy = 256 << 10, 4 << 20

// TryCopy has the driver copy bytes from one array to another in a different buffer of the same device,
// and reports whether it did. It leaves to a kernel what that does faster, and any copy that may have to
// pass a panic on.
func TryCopy(dst, src *Span, size int64) (done bool, err error) {
	d := dst.Buffer.dev
	switch {
	case size == 0 || dst.Buffer == src.Buffer:
		return false, nil
	case d.info.Queued && (size > maxQueuedCopy || (dst.Offset|src.Offset)%ir.VectorSize != 0):
		return false, nil
	case !d.info.Queued && size > maxHostCopy && d.driver.Target() != nil:
		return false, nil
	case d.queue.doubts(dst.Buffer.storage) || d.queue.doubts(src.Buffer.storage) || d.failures.any.Load():
		return false, nil
	}
	return true, dst.Buffer.use(func(*Device) error {
		from := src.Buffer
		if !from.acquire() {
			return ErrFreed
		}
		defer runtime.KeepAlive(from)
		defer from.release()
		return d.wrap(d.driver.Copy(dst.Buffer.address+device.Address(dst.Offset), from.address+device.Address(src.Offset), size))
	})
}
