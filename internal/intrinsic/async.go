package intrinsic

// StoreAsync stores v, at the latest when AwaitStores has waited for it.
func StoreAsync[T any](p *T, v T) { *p = v }

// AwaitStores ends the item's current batch of StoreAsync calls, and waits for all but the latest pending batches.
func AwaitStores(pending int) { _ = pending }
