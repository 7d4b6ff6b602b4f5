package mpi

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gander-gpu/gander/internal/native"
)

// family is a binary interface: what one mpi.h makes of the standard's names.
type family struct {
	name  string
	files []string
	// mark is a symbol that the family's libraries have, and the other's do not.
	mark                          string
	commWorld, byteType, infoNull handle
	anySource, typeShared         int
}

// handle is a number in MPICH, and the address of a variable in Open MPI.
type handle struct {
	value  uintptr
	symbol string
}

var mpich = &family{
	name:       "MPICH",
	files:      []string{"libmpi.so.12", "libmpich.so.12", "libmpi.12.dylib"},
	mark:       "MPIR_Dup_fn",
	commWorld:  handle{value: 0x44000000},
	byteType:   handle{value: 0x4c00010d},
	infoNull:   handle{value: 0x1c000000},
	anySource:  -2,
	typeShared: 1,
}

var openMPI = &family{
	name:       "Open MPI",
	files:      []string{"libmpi.so.40", "libmpi.40.dylib"},
	mark:       "ompi_mpi_comm_world",
	commWorld:  handle{symbol: "ompi_mpi_comm_world"},
	byteType:   handle{symbol: "ompi_mpi_byte"},
	infoNull:   handle{symbol: "ompi_mpi_info_null"},
	anySource:  -1,
	typeShared: 0,
}

// What both families agree on.
const (
	threadFunneled = 1
	statusSize     = 32 // at least that of an MPI_Status
)

// library is a loaded MPI.
type library struct {
	*family
	world, bytes, noInfo uintptr

	initThread, initialized, finalize, abort    native.Func
	commRank, commSize, commSplitType, commFree native.Func
	isend, irecv, iprobe, recv, test            native.Func
	ibcast, iallgather, ialltoall               native.Func
	malloc, free, yield                         native.Func
}

// functions names the entry points. The C library's are found through MPI, which depends on it.
func (l *library) functions() map[string]*native.Func {
	return map[string]*native.Func{
		"MPI_Init_thread": &l.initThread, "MPI_Initialized": &l.initialized, "MPI_Finalize": &l.finalize, "MPI_Abort": &l.abort,
		"MPI_Comm_rank": &l.commRank, "MPI_Comm_size": &l.commSize, "MPI_Comm_split_type": &l.commSplitType, "MPI_Comm_free": &l.commFree,
		"MPI_Isend": &l.isend, "MPI_Irecv": &l.irecv, "MPI_Iprobe": &l.iprobe, "MPI_Recv": &l.recv, "MPI_Test": &l.test,
		"MPI_Ibcast": &l.ibcast, "MPI_Iallgather": &l.iallgather, "MPI_Ialltoall": &l.ialltoall,
		"malloc": &l.malloc, "free": &l.free, "sched_yield": &l.yield,
	}
}

// load loads $GANDER_MPI, or else the first library of the launcher's that is found.
func load(by *launcher) (*library, error) {
	var files, names []string
	families := by.families
	for _, f := range families {
		if folder := os.Getenv(by.folder); folder != "" {
			files = append(files, filepath.Join(folder, f.files[0]))
		}
		files, names = append(files, f.files...), append(names, f.name)
	}
	if file := os.Getenv("GANDER_MPI"); file != "" {
		files = []string{file}
	}
	wanted := strings.Join(names, " or ")
	loaded, err := native.Open(files...)
	if err != nil {
		return nil, fmt.Errorf("the program's launcher needs %s, which did not load; %s: %w", wanted, advice, err)
	}
	i := slices.IndexFunc(families, func(f *family) bool {
		_, err := loaded.Func(f.mark)
		return err == nil
	})
	if i < 0 {
		return nil, fmt.Errorf("the program's launcher needs %s, and %s is not that; %s", wanted, strings.Join(files, " or "), advice)
	}
	l := &library{family: families[i]}
	var errs []error
	find := func(symbol string) native.Func {
		f, err := loaded.Func(symbol)
		errs = append(errs, err)
		return f
	}
	for name, f := range l.functions() {
		*f = find(name)
	}
	for to, h := range map[*uintptr]handle{&l.world: l.commWorld, &l.bytes: l.byteType, &l.noInfo: l.infoNull} {
		if *to = h.value; h.symbol != "" {
			*to = uintptr(find(h.symbol))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, fmt.Errorf("this %s is older than MPI 3.0: %w", l.name, err)
	}
	return l, nil
}
