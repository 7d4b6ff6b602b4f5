// Package worker is the half of gander reduce that runs inside a test binary, where the failing
// comparison is, with its functions, its devices and the very compiler that is at fault.
//
// The first comparison that fails takes over the process. It writes a [Reply], and one more for each
// [Request] on standard input, until that ends. A crash or a hang then costs the command one process.
package worker
