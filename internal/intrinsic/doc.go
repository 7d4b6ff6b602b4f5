// Package intrinsic holds the Go functions that the compiler replaces by IR operations. The compiler
// knows them by name; their bodies are what the host runs, and so define what each operation means.
// A body is compiled for a device only where its comment says so.
package intrinsic
