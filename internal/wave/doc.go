// Package wave adds, for tests, the devices "wave:32" and "wave:64". They take the LLVM IR that is
// printed for an AMD card with waves of that size, have the system's LLVM compile it for the host, and
// run it as such a card may: the lanes of a wave in lockstep, a block at a time, and in the order least
// like the text's that its edges allow. They need libLLVM 19 or 22 and an amd64 processor with AVX2.
//
// If $GANDER_LLVM_CORPUS names a folder, each kernel's text is kept there for internal/cmd/amdbuild.
package wave
