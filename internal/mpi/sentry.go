package mpi

import (
	"fmt"
	"os"
	"os/exec"
)

// When a rank exits with status 0 and has not ended MPI, MPICH's launcher kills the others, and then reports
// success. Go runs nothing at exit. So a shell waits for the rank's word, and if the rank goes without one,
// asks the launcher to abort, on the rank's connection and in the words of PMI version 1.
//
// MPICH 4.1 and later tell the launcher of a proper end only in a handler at exit, so with the word the shell
// does that. Otherwise the first rank to exit would have the others killed. If the library has told it
// already, the connection is closed.
const sentryScript = `if read -r word; then
	{ echo cmd=finalize >&3 && read -r answer <&3; } 2>/dev/null
else
	echo "gander: rank $1 ended without closing its job" >&2
	echo 'cmd=abort exitcode=1' >&3
fi`

// launcherConnection is kept from the garbage collector, which would close it.
var launcherConnection *os.File

// postSentry gives the function that dismisses the sentry.
func postSentry(rank int) (dismiss func(), err error) {
	fd, ok := number("PMI_FD")
	if !ok || !underHydra() {
		return func() {}, nil
	}
	launcherConnection = os.NewFile(uintptr(fd), "PMI")
	sentry := exec.Command("/bin/sh", "-c", sentryScript, "sentry", fmt.Sprint(rank))
	sentry.Stderr, sentry.ExtraFiles = os.Stderr, []*os.File{launcherConnection}
	word, err := sentry.StdinPipe()
	if err == nil {
		err = sentry.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting the shell that reports an early exit to MPICH's launcher: %w", err)
	}
	return func() {
		_, _ = fmt.Fprintln(word) // if the sentry has gone, all is well too
		_ = sentry.Wait()
	}, nil
}
