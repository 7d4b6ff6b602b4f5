package mpi

import (
	"strings"
	"testing"
)

func TestLaunchers(t *testing.T) {
	for _, c := range []struct {
		env      string
		families string // or empty for a program that is alone
		asLone   bool   // a library that sees rank 0 of 1 is right
	}{
		{"", "", true},
		{"SLURM_PROCID=0", "", true},
		{"SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1", "", true},
		{"SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4", "MPICH, Open MPI", false},
		{"PMIX_RANK=0 SLURM_STEP_NUM_TASKS=4", "Open MPI, MPICH", false},
		{"PMIX_RANK=2", "Open MPI, MPICH", false},
		{"PMI_RANK=0 PMI_SIZE=2", "MPICH, Open MPI", false},
		{"PMI_RANK=0 PMI_SIZE=1 MPI_LOCALNRANKS=1 SLURM_PROCID=3 SLURM_STEP_NUM_TASKS=4", "MPICH", true},
		{"OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=2 PMIX_RANK=0", "Open MPI", false},
	} {
		t.Run(c.env, func(t *testing.T) {
			for _, l := range launchers {
				t.Setenv(l.rank, "")
			}
			for setting := range strings.FieldsSeq(c.env) {
				name, value, _ := strings.Cut(setting, "=")
				t.Setenv(name, value)
			}
			var names []string
			asLone := true
			if l := findLauncher(); l != nil {
				for _, f := range l.families {
					names = append(names, f.name)
				}
				asLone = l.confirm(0, 1) == nil
			}
			if got := strings.Join(names, ", "); got != c.families || asLone != c.asLone {
				t.Errorf("got %q and %v, want %q and %v", got, asLone, c.families, c.asLone)
			}
		})
	}
}
