// Package lookback lets the groups of one launch build on each other's results.
//
// In come words that start as zero, from [Borrow]. With them a group takes a [Ticket], which makes it
// a tile, and finds what the tiles [Before] it add up to:
//
//	zeros := lookback.Borrow(dev, 1+lookback.Words[int](tiles, 1))
//	defer zeros.Return()
//	...
//	tile := lookback.Ticket(t, &zeros[0])
//	count := kernel.GroupReduce(t, own, add)
//	start := lookback.Before(t, zeros[1:], tile, 1, 0, count, add)[0]
//
// A tile waits only for tiles that have started, and gives up if one has panicked, so it cannot hang.
package lookback
