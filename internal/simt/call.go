package simt

import (
	"reflect"
	"slices"
)

// Call runs a Go function for each item, with the arguments that args gives for an *Item.
// In a binary built with -race, accesses that no barrier or atomic operation orders are reported.
func Call(g Grid, cooperative bool, kernel reflect.Value, args func(*Item) []reflect.Value) Result {
	if raceEnabled {
		kernel = withEmptyResult(kernel)
	}
	call := kernel.Call
	if kernel.Type().IsVariadic() {
		call = kernel.CallSlice
	}
	newBody := func(it *Item) func() {
		all := args(it)
		return func() { call(all) }
	}
	if raceEnabled {
		return runWatched(g, newBody)
	}
	return Run(g, cooperative, newBody)
}

// withEmptyResult gives a function that returns nothing the type of one that returns a struct{}.
// Package reflect calls the former on a frame from a sync.Pool, which would order each item after the last.
func withEmptyResult(f reflect.Value) reflect.Value {
	const mostParameters = 127 // that reflect.FuncOf takes beside a result
	t := f.Type()
	if t.NumIn() > mostParameters {
		return f
	}
	held := reflect.New(t)
	held.Elem().Set(f)
	t = reflect.FuncOf(slices.Collect(t.Ins()), []reflect.Type{reflect.TypeFor[struct{}]()}, t.IsVariadic())
	return reflect.NewAt(t, held.UnsafePointer()).Elem()
}
