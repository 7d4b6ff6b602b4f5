// Package array holds data on a device, and computes with it.
//
// An [Array] is elements in a device's memory. Its views, such as [Array.Slice] and [Array.Transpose],
// share that memory and cost nothing. An [Expr] is a recipe, made by [Map], [Add] and their kin, that
// reads its inputs each time it is evaluated. Whatever consumes an expression computes it inside its own
// kernel, so the steps in between take neither memory nor a launch.
//
// Operands of different shapes broadcast as in NumPy. A negative axis counts from the last.
// A function that is passed in is compiled for the device, under the rules of [gander.Launch].
//
// No operation fails on the spot: its result carries the error to Read, Item and Err, and to all that is
// made from it.
package array
