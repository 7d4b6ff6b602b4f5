package dist

import (
	"errors"
	"fmt"
	"sync"

	"github.com/gander-gpu/gander/internal/mpi"
)

// A Job is this process's part in a run of the program. It may be used from any goroutine, but the order of
// collective calls must be the same on all ranks.
type Job struct {
	rank, size, local int
	world             *mpi.World // nil if the program was started alone

	collective sync.Mutex // held through each collective call
	closed     bool       // guarded by collective
	post       postOffice
	cards      cards
}

// Errors to test for with errors.Is.
var (
	// ErrClosed is the error of using a job after Close.
	ErrClosed = errors.New("gander: the job is closed")
	// ErrMismatch is the error of ranks that disagree about an operation.
	ErrMismatch = errors.New("gander: the ranks disagree")

	errNoJob = errors.New("gander: the job is nil, or did not come from Join")
)

// A RankError says that an operation did not happen because of another rank: its array had failed, or it
// had closed the job. That rank gets the original error.
type RankError struct {
	Rank   int
	Reason string
}

func (e *RankError) Error() string { return fmt.Sprintf("gander: rank %d: %s", e.Rank, e.Reason) }

// Join waits for all ranks to call it, which each may do once. If a launcher started the program and its
// MPI cannot be used, that is an error.
//
// A rank that exits without [Job.Close] makes the launcher end the whole job, with an error.
func Join() (*Job, error) {
	j := &Job{size: 1}
	j.post = postOffice{job: j, lines: map[address]*line{}}
	if !mpi.Launched() {
		return j, nil
	}
	j.post.mu.Lock() // a note may come at once
	defer j.post.mu.Unlock()
	world, err := mpi.Start(j.post.deliver)
	if err != nil {
		return nil, fmt.Errorf("gander: cannot join the job: %w", err)
	}
	j.world, j.rank, j.size, j.local = world, world.Rank, world.Size, world.LocalRank
	return j, nil
}

func (j *Job) valid() bool { return j != nil && j.size > 0 }

// orAlone lets the methods that return no error answer for a job that is not valid.
func (j *Job) orAlone() *Job {
	if !j.valid() {
		return &Job{size: 1}
	}
	return j
}

// Rank is the number of this process, from 0 to Size()-1.
func (j *Job) Rank() int { return j.orAlone().rank }

// Size is the number of ranks.
func (j *Job) Size() int { return j.orAlone().size }

// LocalRank is the number of this process among those on its machine.
func (j *Job) LocalRank() int { return j.orAlone().local }

// Share gives the part of n items, from start up to but without stop, that falls to a rank if they are dealt
// out in consecutive runs whose lengths differ by at most one.
func (j *Job) Share(n, rank int) (start, stop int) {
	each, extra := n/j.Size(), n%j.Size()
	return rank*each + min(rank, extra), (rank+1)*each + min(rank+1, extra)
}

// String says which rank this is and what carries its data, as in "rank 1 of 4 (Open MPI, NCCL)".
// Whether that includes NCCL is settled by the first collective call on arrays that are all on NVIDIA cards.
func (j *Job) String() string {
	j, carrier := j.orAlone(), "alone"
	if j.world != nil {
		carrier = j.world.Library()
	}
	if j.cards.link.Load() != nil {
		carrier += ", NCCL"
	}
	return fmt.Sprintf("rank %d of %d (%s)", j.rank, j.size, carrier)
}

// Barrier waits until all ranks have called it. It does not wait for their devices.
func (j *Job) Barrier() error {
	return j.together(proposal{text: "Barrier"}, nil, func(route) error { return nil })
}

// Close waits until all ranks have called it. Meanwhile any call of theirs that needs this rank gives a
// [*RankError], so a rank that gives up does not leave the others waiting. Closing again does nothing.
func (j *Job) Close() error {
	if !j.valid() {
		return errNoJob
	}
	j.post.close()
	j.collective.Lock()
	defer j.collective.Unlock()
	if j.closed {
		return nil
	}
	j.closed = true
	j.awaitClosing()
	j.post.busy.Wait()
	j.awaitClosing() // now no rank needs an answer from this one
	err := j.cards.close()
	if j.world != nil {
		j.world.Close()
	}
	return err
}
