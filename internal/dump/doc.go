// Package dump writes out the compiler's work, for $GANDER_DUMP and for "gander dump".
//
// In come a kernel's IR after each pass, and its target. Out go, for a kernel saxpy, the files
// saxpy.stages/*.ir, the final saxpy.ir, the target's own such as saxpy.ptx, and the [Report] saxpy.txt.
package dump
