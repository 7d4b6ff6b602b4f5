// Package launches finds the launches of a program without running it, for "gander vet" and "gander dump".
//
// In comes a type-checked package, with facts about those that it imports. Out goes a [Package]: each
// call of gander.Launch and each function given to package array, with its kernel, types and sizes as far
// as the source fixes them, and the source that the program registers.
//
// Values are followed through variables that are assigned once, branches, tables, results and the
// parameters of wrappers, in any package. Whatever else a value goes through makes it unknown.
package launches
