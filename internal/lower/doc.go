// Package lower turns type-checked Go into IR, one instance of a function at a time.
//
// This is where Go's meaning is spelled out: checks, shifts, division, conversions and the order of
// evaluation. A Go value becomes a list of scalars, its leaves; a large one, the address of a copy that
// nothing changes. A variable that changes lives in a Local until the passes promote it. A function
// value is a Symbol and the address of what it captures, and an interface a Symbol and the address of
// its content; each call stays a Call until the passes know its symbol.
//
// A package-level variable that provably never changes becomes a table, by replaying its initialisation.
//
// What no device can run becomes a Refuse, which is an error only if it survives the passes.
package lower
