// Package mpi moves bytes between the processes of a job, through the MPI library that belongs to their
// launcher: Open MPI, or one with MPICH's binary interface.
//
// All calls of the library are made on one thread, and none of them blocks, so any number of goroutines
// can wait at once. Errors inside the library keep MPI's default: it prints them and ends the job.
package mpi
