// Package reduce shrinks a failing comparison of package gandertest to a small test that stands alone,
// and names the stage of the compiler at fault. It reads the user's files and never writes them.
//
// It builds the user's test, whose process then serves as a worker (see that package). The worker shrinks
// the input; this package copies all that the test reaches into one file, and makes cuts in its text.
// A cut need not keep the code's meaning, only the failure. There are two ways to tell whether it does:
//
//   - A running worker compiles the new text for the device, and compares with the interpreter. That takes
//     milliseconds, but it cannot see a fault in lowering, nor a cut in the host's code.
//   - The go command builds many candidates into one test binary. That has the last word.
package reduce
