// Package barrier finds a barrier that only some of a group's live items reach.
//
// In comes a flattened kernel with the arguments of a launch. Out goes a [Split], or nothing.
//
// The compiler's own analysis can only say that items may part. So a barrier that it doubts is reported only
// with a witness: a run of one group, on made-up memory, in which some items pass it by and then go on with
// the others. Items that pass it by and only finish are like those that return early, which is legal.
package barrier
