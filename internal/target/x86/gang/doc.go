// Package gang turns a kernel, which describes one item, into a function that runs many. The items go
// through it in gangs, one to each lane of a few vector registers. The loops over rows, groups and gangs
// are themselves IR, so what is the same for a whole row or group moves out of them.
//
// In the function that goes out, LocalIndex is the number of a lane and no other coordinate is left;
// Local is memory of the whole gang's; and Barrier lets each other gang of the group run up to its own
// next Barrier. Its two parameters are the address of a [Call] and the number of the gang.
package gang
