// Package asm describes and encodes the x86-64 instructions that the back end uses. An [Inst] comes
// in, and its bytes go out: legacy, VEX or EVEX, whichever is the shortest that can express it.
package asm
