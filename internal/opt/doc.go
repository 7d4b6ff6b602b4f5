// Package opt holds the passes. Each takes a function and gives a new one; ir's builder does the
// folding, the sharing of common subexpressions and the removal of dead code inside all of them.
//
// They run in three stages. An [Inliner] turns a kernel's entry point into one function without calls,
// or refuses it. [Analyze] finds what could be proved about that function if the launch's sizes were
// known, as a program that the host runs at each launch. [Analysis.Specialize] makes, for one outcome
// of that program, a kernel that holds only what a target can do.
package opt
