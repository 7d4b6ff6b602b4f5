// Package random makes random numbers on a device, in arrays or inside a kernel.
//
// The numbers depend only on the seed of a [Generator] and on the sequence of calls made with it: not
// on the device, the layout of an array, or other work. They come from Philox4x32-10 (Salmon, Moraes,
// Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3", 2011), which turns a key and a counter
// into 128 bits and so needs no state on the device. Each call has a key of its own.
//
// The numbers are not fit for secrets. Only [Permutation] takes scratch memory.
package random
