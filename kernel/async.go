package kernel

import "github.com/gander-gpu/gander/internal/intrinsic"

// StoreAsync sets *p to v, at some time before [Thread.AwaitStores] has waited for it. Until then, any other
// access to *p is a data race.
//
// If p is in [Shared] memory and v comes unchanged from an array that the kernel does not write, a GPU
// may copy it in the background, without the item's registers. It moves 4, 8 or 16 aligned bytes at a
// time, so store neighbours one after the other. In any other case this is an ordinary store.
func StoreAsync[T any](p *T, v T) { intrinsic.StoreAsync(p, v) }

// AwaitStores ends the item's current batch of [StoreAsync] calls, which may be empty, and waits until at
// most the latest pending batches are unfinished. Other items see the stores after the next barrier.
// Unless pending is a constant, it waits for all.
func (t Thread) AwaitStores(pending int) { intrinsic.AwaitStores(pending) }
