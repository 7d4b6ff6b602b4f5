// Package bundle registers copies of packages that do not register themselves.
//
// In comes the folder that "gander bundle" has written. Out go entries of the registry, each of which is
// refused unless it can be shown to be the source that the binary was built from.
package bundle
