// Package mpitest runs programs under each MPI that is installed, on this machine and its loopback interface.
//
// GANDER_TEST_MPI lists the paths of the launchers, as PATH would. Without it they are looked for on PATH.
// With CI=true, both MPICH and Open MPI must be found.
package mpitest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// The kinds of MPI.
const (
	MPICH   = "MPICH"
	OpenMPI = "OpenMPI"
)

// MPI is an installation.
type MPI struct {
	Kind     string
	Launcher string
	Library  string // a path, or a name for the system to find
}

// Installed gives the first installation of each kind.
var Installed = sync.OnceValue(func() map[string]MPI {
	names := filepath.SplitList(os.Getenv("GANDER_TEST_MPI"))
	if len(names) == 0 {
		names = []string{"mpiexec.mpich", "mpiexec.openmpi", "mpiexec"}
	}
	found := map[string]MPI{}
	for _, name := range names {
		path, _ := exec.LookPath(name)
		version, err := exec.Command(path, "--version").Output()
		m := MPI{OpenMPI, path, "libmpi.so.40"}
		if strings.Contains(string(version), "HYDRA") {
			m = MPI{MPICH, path, "libmpich.so.12"}
		}
		for _, file := range []string{m.Library, strings.Replace(m.Library, "mpich", "mpi", 1)} {
			if beside, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "..", "lib", file)); len(beside) > 0 {
				m.Library = beside[0]
			}
		}
		if _, ok := found[m.Kind]; err == nil && !ok {
			found[m.Kind] = m
		}
	}
	return found
})

// Each runs test for each kind of MPI.
func Each(t *testing.T, test func(t *testing.T, m MPI)) {
	t.Helper()
	for _, kind := range []string{MPICH, OpenMPI} {
		t.Run(kind, func(t *testing.T) { test(t, Need(t, kind)) })
	}
}

// Need gives the installation of one kind, or ends the test.
func Need(t *testing.T, kind string) MPI {
	t.Helper()
	m, ok := Installed()[kind]
	if !ok && os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed; list its mpiexec in GANDER_TEST_MPI", kind)
	} else if !ok {
		t.Skipf("%s is not installed", kind)
	}
	return m
}

// isolation is the start of a command that has no network but loopback, where the system allows that.
// Whatever their options say, both launchers listen on all interfaces.
var isolation = sync.OnceValue(func() []string {
	words := []string{"unshare", "--map-root-user", "--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh"}
	if exec.Command(words[0], append(words[1:], "true")...).Run() != nil {
		return nil
	}
	return words
})

// patience tells a hang from a slow machine.
const patience = 4 * time.Minute

// Run runs a command on some ranks, with more variables in their environment. It gives all that they print, and
// the launcher's failure. A job that does not end fails the test.
func (m MPI) Run(t *testing.T, ranks int, env []string, command ...string) (string, error) {
	t.Helper()
	words := append(append([]string(nil), isolation()...), m.Launcher)
	if m.Kind == MPICH {
		words = append(words, "-launcher", "fork", "-hosts", "127.0.0.1", "-iface", "lo")
	} else {
		words = append(words, "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--host", "127.0.0.1:64")
	}
	words = append(append(words, "-n", strconv.Itoa(ranks)), command...)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, 10*time.Second
	cmd.Env = append(os.Environ(), "GANDER_MPI="+m.Library,
		"UCX_TLS=self,sm", "FI_PROVIDER=tcp", "FI_TCP_IFACE=lo", "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader", "NCCL_SOCKET_IFNAME=lo")
	cmd.Env = append(cmd.Env, env...)
	output, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		t.Fatalf("the job hung:\n%s", output)
	}
	return string(output), err
}
