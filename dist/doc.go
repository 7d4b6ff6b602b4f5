// Package dist runs one program on many machines, and moves arrays between its processes, the ranks.
//
// MPI starts the job, as in "mpiexec -n 4 ./app", and carries the data. Between NVIDIA cards NCCL does,
// where it is installed. A program that is started alone is one rank, and loads neither.
//
// [Send] and [Recv] are between two ranks. All else is collective: every rank calls it, in the same order.
// Before data moves, the ranks compare what they are about to do. If they differ in operation, shape or
// type, or one has a failed array or has closed the job, each of them gets an error, no array changes, and
// the job stays usable.
package dist
