// Package ir is Gander's one intermediate form: typed SSA over scalars, with structured control flow.
//
// A function is a region: a list of instructions that ends in a terminator. Block, If and Loop hold
// regions of their own. A value is visible from its definition to the end of its region, and leaves
// a construct only as one of its results, through a Break. So dominance is lexical scope, and a back
// end that runs lanes under masks needs no analysis to find where they meet again.
//
// Functions are immutable. A pass copies one into another through a [Rewriter], whose [Builder] folds
// constants, shares common subexpressions, flattens control flow and drops dead code on the way.
package ir
