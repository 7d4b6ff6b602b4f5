// Package gpu runs kernels on NVIDIA and AMD cards, through the driver's own library and nothing else.
// The two drivers have the same calls, so there is one implementation and a table for each [Vendor].
package gpu
