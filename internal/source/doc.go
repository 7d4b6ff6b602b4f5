// Package source leads from a function value to its type-checked syntax.
//
// In come the files that packages have registered, and the function values and types of the running
// binary. Out go [Func] values, with one [go/types.Info] for them all.
//
// Work is done on demand, a declaration at a time: a package is parsed when one of its names is
// needed, a declaration is checked when checked code mentions it, and a body when it is asked for.
// The Go compiler has accepted this source already, so a type error means that something is out of
// reach, such as an unregistered import. It is kept as a fault of that place and disturbs no other.
package source
