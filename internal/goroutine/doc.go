// Package goroutine tells the calling goroutine from others, so that a scope or a recording takes in
// the work of its own function and of nobody else who shares the device.
package goroutine
