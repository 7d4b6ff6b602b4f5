// Package gotype describes Go's types as plain trees.
//
// In comes a type of go/types. Out goes a [Type], which belongs to no type checker: it can be stored
// as a fact about a package, given type arguments, and handed to the compiler's own checker.
package gotype
