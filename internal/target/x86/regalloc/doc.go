// Package regalloc gives physical registers to machine code. A graph of blocks over virtual registers,
// which may be assigned many times, comes in; the same graph with moves, spills and reloads goes out.
//
// It follows Braun and Hack, "Register Spilling and Live-Range Splitting for SSA-Form Programs"
// (2009): blocks are visited in order, the value whose next use is farthest gives up its register, and
// a loop begins with the values that it uses in registers. A value may thus live in different places
// in different blocks, and edges get the code that reconciles them.
package regalloc
