// Package harness times Gander beside its peers. Each folder beside this one is a suite of cases, with the
// programs of its peers.
//
// A time is the median wall time of one call, with the allocation of its result and a synchronise, in
// the quieter of two passes over a suite's cases. Every result is checked first, while the peers load and
// compile; then each is timed alone.
package harness
