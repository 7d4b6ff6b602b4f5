package mpi

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gander-gpu/gander/internal/mpitest"
)

// parameters is what the calls in this package take each function to have.
var parameters = map[string]string{
	"MPI_Init_thread":     "int *, char ***, int, int *",
	"MPI_Initialized":     "int *",
	"MPI_Finalize":        "void",
	"MPI_Abort":           "MPI_Comm, int",
	"MPI_Comm_rank":       "MPI_Comm, int *",
	"MPI_Comm_size":       "MPI_Comm, int *",
	"MPI_Comm_split_type": "MPI_Comm, int, int, MPI_Info, MPI_Comm *",
	"MPI_Comm_free":       "MPI_Comm *",
	"MPI_Isend":           "const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *",
	"MPI_Irecv":           "void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *",
	"MPI_Iprobe":          "int, int, MPI_Comm, int *, MPI_Status *",
	"MPI_Recv":            "void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Status *",
	"MPI_Test":            "MPI_Request *, int *, MPI_Status *",
	"MPI_Ibcast":          "void *, int, MPI_Datatype, int, MPI_Comm, MPI_Request *",
	"MPI_Iallgather":      "const void *, int, MPI_Datatype, void *, int, MPI_Datatype, MPI_Comm, MPI_Request *",
	"MPI_Ialltoall":       "const void *, int, MPI_Datatype, void *, int, MPI_Datatype, MPI_Comm, MPI_Request *",
}

func TestAgreesWithHeader(t *testing.T) {
	mpitest.Each(t, func(t *testing.T, m mpitest.MPI) {
		f := map[string]*family{mpitest.MPICH: mpich, mpitest.OpenMPI: openMPI}[m.Kind]
		claims := []string{
			fmt.Sprint("MPI_ANY_SOURCE == ", f.anySource),
			fmt.Sprint("MPI_COMM_TYPE_SHARED == ", f.typeShared),
			fmt.Sprint("MPI_THREAD_FUNNELED == ", threadFunneled),
			fmt.Sprint("sizeof(MPI_Status) <= ", statusSize),
			"MPI_SUCCESS == 0 && sizeof(MPI_Request) <= sizeof(void *) && sizeof(MPI_Comm) <= sizeof(void *)",
			"(void *)&" + f.mark,
		}
		for name, h := range map[string]handle{"MPI_COMM_WORLD": f.commWorld, "MPI_BYTE": f.byteType, "MPI_INFO_NULL": f.infoNull} {
			if h.symbol != "" {
				claims = append(claims, fmt.Sprintf("(void *)%s == (void *)&%s", name, h.symbol))
			} else {
				claims = append(claims, fmt.Sprint(name, " == ", h.value))
			}
		}
		for name := range new(library).functions() {
			if strings.HasPrefix(name, "MPI_") {
				claims = append(claims, fmt.Sprintf("_Generic(&%s, int (*)(%s): 1, default: 0)", name, parameters[name]))
			}
		}
		for i, claim := range claims {
			claims[i] = fmt.Sprintf("if (!(%s)) puts(%[1]q);\n", claim)
		}
		program := "#include <mpi.h>\n#include <stdio.h>\nint main(void) {\n" + strings.Join(claims, "") + "}\n"
		dir, name := filepath.Split(m.Launcher)
		binary := filepath.Join(t.TempDir(), "claims")
		cc := exec.Command(dir+strings.Replace(name, "mpiexec", "mpicc", 1), "-o", binary, "-x", "c", "-", "-x", "none")
		cc.Env, cc.Stdin = append(os.Environ(), "MPICH_CC=cc", "OMPI_CC=cc"), strings.NewReader(program)
		if output, err := cc.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		if output, err := exec.Command(binary).CombinedOutput(); err != nil || len(output) > 0 {
			t.Errorf("mpi.h denies these (%v):\n%s", err, output)
		}
	})
}
