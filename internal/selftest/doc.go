// Package selftest is the conformance pass that users run on their own hardware. Each case does the same
// work on a device and on the reference, go, and the results must have the same bits.
package selftest
