package mpi

import (
	"fmt"
	"os"
	"strconv"
)

// launcher is a program that starts jobs, known by what it leaves in the environment.
type launcher struct {
	rank, size string    // the names of variables; it may set none for the size
	families   []*family // the libraries that can work with it
	folder     string    // a variable that may say where its library is
	plain      bool      // it starts programs that have nothing to do with MPI too
}

// launchers lists the more specific first: one launcher often runs inside another's allocation.
var launchers = []launcher{
	{rank: "OMPI_COMM_WORLD_RANK", size: "OMPI_COMM_WORLD_SIZE", folder: "OMPI_LIBDIR_LOC", families: []*family{openMPI}},
	{rank: "PMI_RANK", size: "PMI_SIZE", families: []*family{mpich, openMPI}},
	{rank: "PMI_ID", families: []*family{mpich}},
	{rank: "MV2_COMM_WORLD_RANK", size: "MV2_COMM_WORLD_SIZE", families: []*family{mpich}},
	{rank: "PMIX_RANK", size: "SLURM_STEP_NUM_TASKS", families: []*family{openMPI, mpich}},
	{rank: "PALS_RANKID", families: []*family{mpich}},
	{rank: "ALPS_APP_PE", families: []*family{mpich}},
	{rank: "SLURM_PROCID", size: "SLURM_STEP_NUM_TASKS", families: []*family{mpich, openMPI}, plain: true},
}

// findLauncher gives the launcher of this process, or nil if it was started alone.
func findLauncher() *launcher {
	for _, l := range launchers {
		size, _ := number(l.size)
		if _, ok := number(l.rank); !ok || l.plain && size < 2 {
			continue
		}
		if l.rank == "PMI_RANK" && underHydra() {
			l.families = l.families[:1]
		}
		return &l
	}
	return nil
}

// underHydra reports whether the launcher is MPICH's own mpiexec.
func underHydra() bool { return os.Getenv("MPI_LOCALNRANKS") != "" }

// Launched reports whether a launcher started this process.
func Launched() bool { return findLauncher() != nil }

func number(variable string) (int, bool) {
	n, err := strconv.Atoi(os.Getenv(variable))
	return n, err == nil
}

// confirm fails unless the library sees the job that the launcher started. One that cannot talk to the
// launcher makes each process a job of its own.
func (l *launcher) confirm(rank, size int) error {
	for _, given := range []struct {
		variable string
		seen     int
	}{{l.size, size}, {l.rank, rank}} {
		if n, ok := number(given.variable); ok && n != given.seen {
			return fmt.Errorf("the launcher set %s=%d, but the MPI library sees rank %d of %d; %s", given.variable, n, rank, size, advice)
		}
	}
	return nil
}

const advice = "set GANDER_MPI to the path of the libmpi that belongs to the launcher"
