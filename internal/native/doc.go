// Package native is the one place that loads C libraries and calls them, with no cgo.
//
// The build tag gander_static leaves the loader out, so that a program needs no dynamic linker. Every
// library is then missing.
package native
