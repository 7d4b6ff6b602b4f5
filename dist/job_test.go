package dist

import (
	"embed"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/mpi"
	"github.com/gander-gpu/gander/internal/mpitest"
	"github.com/gander-gpu/gander/internal/nccl"
	_ "github.com/gander-gpu/gander/internal/testdevice" // adds the device interp, which queues work as a GPU does
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// The tests named TestRank... hold for a job of any size. They run alone, and again on each rank of the jobs
// that TestJobs starts.
var (
	job *Job
	dev *gander.Device
)

func TestMain(m *testing.M) {
	if name := os.Getenv("GANDER_TEST_ENDING"); name != "" {
		end(name)
		return
	}
	job = must(Join())
	if os.Getenv("GANDER_TEST_SHARED_NCCL") != "" {
		// NCCL lets ranks share a card if it takes them for different machines.
		must(0, os.Setenv("NCCL_HOSTID", fmt.Sprint("rank", job.Rank())))
		identify = func() (nccl.Card, error) { return nccl.Card{byte(job.Rank())}, nil }
	}
	dev = must(job.OpenDevice())
	m.Run()
	if mpi.Launched() {
		fmt.Println("finished", job)
	}
	must(0, errors.Join(job.Close(), dev.Close()))
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func runRanks(t *testing.T, m mpitest.MPI, ranks int, tests string, env ...string) string {
	t.Helper()
	output, err := m.Run(t, ranks, env, must(os.Executable()), "-test.run", tests)
	for rank := range ranks {
		if err != nil || !strings.Contains(output, fmt.Sprintf("finished rank %d of %d", rank, ranks)) {
			t.Fatalf("rank %d of %d: %v\n%s", rank, ranks, err, output)
		}
	}
	return output
}

func TestJobs(t *testing.T) {
	mpitest.Each(t, func(t *testing.T, m mpitest.MPI) {
		runRanks(t, m, 2, "^TestRank", "GANDER_DEVICE=interp:90")
		runRanks(t, m, 3, "^TestRank")
		runRanks(t, m, 4, "^TestRank", "GOMAXPROCS=1")
	})
}

func TestJobWithHugeMessages(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes 5 GiB")
	}
	mpitest.Each(t, func(t *testing.T, m mpitest.MPI) { runRanks(t, m, 2, "^TestHuge") })
}

func TestJobsOnOneCard(t *testing.T) {
	if cardOf(dev) == "" || nccl.Load() != nil {
		t.Skip("it needs an NVIDIA GPU and NCCL")
	}
	mpitest.Each(t, func(t *testing.T, m mpitest.MPI) {
		for _, c := range []struct {
			ranks  int
			env    string
			byNCCL bool
		}{{1, "GANDER_DEVICE=cuda", true}, {2, "GANDER_DEVICE=cuda:0", false}, {2, "GANDER_TEST_SHARED_NCCL=1", true}, {3, "GANDER_TEST_SHARED_NCCL=1", true}} {
			t.Run(fmt.Sprint(c.ranks, c.env), func(t *testing.T) {
				t.Parallel()
				if output := runRanks(t, m, c.ranks, "^TestRank", c.env); strings.Contains(output, ", NCCL)") != c.byNCCL {
					t.Errorf("NCCL in use should be %v:\n%s", c.byNCCL, output)
				}
			})
		}
	})
}

// end is a program whose rank 1 comes to the named end, while the others wait for it.
func end(name string) {
	if name == "exit before Join" && os.Getenv("PMI_RANK")+os.Getenv("OMPI_COMM_WORLD_RANK") == "1" {
		return
	}
	job := must(Join())
	fmt.Println("joined as", job)
	must(0, job.Barrier())
	if name == "linger" {
		must(0, job.Close())
		time.Sleep(time.Duration(job.Rank()) * 200 * time.Millisecond)
		fmt.Println("rank", job.Rank(), "has saved its results")
		return
	}
	x := array.Zeros[int](must(gander.Open("go")), 1<<12)
	if job.Rank() != 1 {
		received := make(chan error)
		go func() { received <- Recv(job, x, 1, 0) }()
		errs := errors.Join(job.Barrier(), Sum(job, x).Err(), <-received, Send(job, x, 1, 0))
		must(0, errors.Join(errs, job.Close()))
		return
	}
	switch name {
	case "kill":
		must(0, must(os.FindProcess(os.Getpid())).Kill())
	case "panic":
		panic("rank 1 gives up")
	case "close":
		must(0, job.Close())
	}
}

func TestEarlyEndOfARankEndsTheJob(t *testing.T) {
	mpitest.Each(t, func(t *testing.T, m mpitest.MPI) {
		for name, want := range map[string]string{
			"kill": "", "exit": "", "exit before Join": "", "panic": "rank 1 gives up",
			"close": strings.Repeat("gander: rank 1: it has closed the job\n", 4),
		} {
			t.Run(name, func(t *testing.T) {
				env := []string{"GANDER_TEST_ENDING=" + name}
				if name == "exit before Join" {
					env = append(env, "GANDER_MPI_WAIT=2s")
				}
				if output, err := m.Run(t, 3, env, must(os.Executable())); err == nil || !strings.Contains(output, want) {
					t.Errorf("got %v, want a failure with %q:\n%s", err, want, output)
				}
			})
		}
	})
}

func TestWorkGoesOnAfterClose(t *testing.T) {
	mpitest.Each(t, func(t *testing.T, m mpitest.MPI) {
		if output, err := m.Run(t, 3, []string{"GANDER_TEST_ENDING=linger"}, must(os.Executable())); err != nil || strings.Count(output, "has saved") != 3 {
			t.Errorf("a rank that outlived another was cut short: %v\n%s", err, output)
		}
	})
}

func TestWrongLibraryIsAnError(t *testing.T) {
	mpitest.Each(t, func(t *testing.T, m mpitest.MPI) {
		other := map[string]string{mpitest.MPICH: mpitest.OpenMPI, mpitest.OpenMPI: mpitest.MPICH}[m.Kind]
		for _, library := range []string{"libnothing.so", "libc.so.6", mpitest.Need(t, other).Library} {
			output, err := m.Run(t, 2, []string{"GANDER_TEST_ENDING=close", "GANDER_MPI=" + library}, must(os.Executable()))
			if err == nil || strings.Contains(output, "joined") || !strings.Contains(output, "set GANDER_MPI to") {
				t.Errorf("with %s, got %v:\n%s", library, err, output)
			}
		}
		// The library is right, but cannot reach the launcher that the environment speaks of.
		output, err := m.Run(t, 1, []string{"GANDER_TEST_ENDING=close"}, "env", map[string]string{
			mpitest.MPICH: "PMI_SIZE=2", mpitest.OpenMPI: "OMPI_COMM_WORLD_SIZE=2"}[m.Kind], "sh", "-c", `unset PMI_FD; exec "$0"`, must(os.Executable()))
		if err == nil || strings.Contains(output, "joined") || !strings.Contains(output, "but the MPI library sees rank 0 of 1") {
			t.Errorf("got %v:\n%s", err, output)
		}
	})
}

func TestAloneLoadsNothing(t *testing.T) {
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Skip(err)
	}
	if job.String() != "rank 0 of 1 (alone)" || strings.Contains(string(maps), "libmpi") {
		t.Errorf("%v has loaded:\n%s", job, maps)
	}
}

func TestClosedAndNilJobs(t *testing.T) {
	closed, x := must(Join()), array.Zeros[int](dev, 3)
	waiting := make(chan error)
	go func() { waiting <- Recv(closed, x, 0, 0) }()
	if err := errors.Join(closed.Close(), closed.Close()); err != nil || <-waiting == nil {
		t.Errorf("Close gave %v, or left a Recv without an error", err)
	}
	for j, want := range map[*Job]error{closed: ErrClosed, nil: errNoJob, {}: errNoJob} {
		for i, err := range []error{
			j.Barrier(), Send(j, x, 0, 0), Recv(j, x, 0, 0), Broadcast(j, x, 0), Halo(j, x, 0, 1, 0, 0),
			Sum(j, x).Err(), AllGather(j, x).Err(), UnorderedSum(j, array.Zeros[float32](dev)).Err(),
		} {
			if !errors.Is(err, want) {
				t.Errorf("call %d gave %v, want %v", i, err, want)
			}
		}
	}
}
