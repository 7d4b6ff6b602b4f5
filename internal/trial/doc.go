// Package trial tells whether a device gives the answer that Go gives. A computation comes in, and a
// verdict on each device goes out, for package gandertest and for gander reduce.
//
// Where the two differ it interprets the kernels, to learn whether they may: see [Case.Judge].
package trial
