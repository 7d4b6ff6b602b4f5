// Package simt runs work items on the host, for the go device and the IR interpreter. A grid and a
// function to call for each item come in; the first panic and the printed lines go out.
//
// One goroutine runs a whole group, an item at a time. Items that wait for each other are
// coroutines, so a group needs no locks and a wait that cannot end is seen at once. Under the race
// detector, [Call] runs them in the same order but makes them look concurrent.
package simt
