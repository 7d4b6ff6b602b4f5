// Package x86 is the back end for x86-64 processors with AVX-512, or with AVX2 and FMA. A kernel's IR
// comes in, and a [Program] of position-independent machine code goes out.
//
// The stages are its folders: gang wraps the kernel in loops over gangs of items, isel turns each item
// into a lane, regalloc gives out registers, and asm encodes. The two instruction sets differ only in
// encodings and in the table isel.ISA.
package x86
