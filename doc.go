// Package gander runs ordinary Go functions on GPUs and on the CPU's vector units, and they give the
// answer that Go gives.
//
// A kernel is a function whose first parameter is a [kernel.Thread]. It is compiled at its first launch,
// from source that its package has embedded and registered:
//
//	//go:embed *.go
//	var source embed.FS
//
//	func init() { gander.Register(source) }
//
//	func saxpy(t kernel.Thread, a float32, x, y []float32) {
//		i := t.Index()
//		y[i] += a * x[i]
//	}
//
// [Open] gives a device, package array puts data on it, and [Launch] runs a kernel once for each item
// of a [Range]. Everything here is safe to use from any goroutine.
package gander
