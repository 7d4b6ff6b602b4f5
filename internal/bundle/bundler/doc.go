// Package bundler makes bundles, and checks them against what the go command would build.
//
// In come a directory and some import paths. Out go a copy of those packages and of what they import,
// with their licences, and the Go file that registers it.
package bundler
