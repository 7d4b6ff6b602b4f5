package dist

import (
	"errors"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
)

// operations lists calls in which every rank takes part, and hears from the last.
func operations[T float32 | float64](x *array.Array[T]) map[string]func() error {
	before, after := job.Neighbours(true)
	return map[string]func() error{
		"Broadcast":    func() error { return Broadcast(job, x, job.Size()-1) },
		"AllGather":    func() error { return AllGather(job, x).Err() },
		"Sum":          func() error { return Sum(job, x).Err() },
		"UnorderedSum": func() error { return UnorderedSum(job, x).Err() },
		"Halo":         func() error { return Halo(job, x, 0, 1, before, after) },
		"Send": func() error {
			if job.Rank() != job.Size()-1 {
				return Recv(job, x, job.Size()-1, 0)
			}
			var errs []error
			for rank := range job.Size() - 1 {
				errs = append(errs, Send(job, x, rank, 0))
			}
			return errors.Join(append(errs, x.Err())...)
		},
	}
}

var operationNames = []string{"Broadcast", "AllGather", "Sum", "UnorderedSum", "Halo", "Send"}

func isLast() bool { return job.Rank() == job.Size()-1 }

func expectError(t *testing.T, what string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%v: %s gave %v, want an error with %q", job, what, err, want)
	}
}

func TestRankDisagreement(t *testing.T) {
	if job.Size() == 1 {
		expectError(t, "SendRecv", SendRecv(job, array.Zeros[int](dev, 2), 0, array.Zeros[int](dev, 3), 0, 0), "rank 0 has [2] int, and rank 0 has [3] int")
		return
	}
	x := array.Full[float32](dev, 7, 6, 4)
	for _, odd := range []map[string]func() error{
		operations(array.Zeros[float64](dev, 6, 4)),
		operations(array.Zeros[float32](dev, 4, 6)),
		operations(array.Zeros[float32](dev, 6, 40_000)),
	} {
		if !isLast() {
			odd = operations(x)
		}
		for _, name := range operationNames {
			if err := odd[name](); !errors.Is(err, ErrMismatch) || !strings.Contains(err.Error(), "4] float32") {
				t.Errorf("%v: %s gave %v", job, name, err)
			}
		}
	}
	if isLast() {
		expectError(t, "Barrier", job.Barrier(), "rank 0 has Sum of [6 4] float32, and rank")
		expectError(t, "Halo", Halo(job, x, 0, 1, None, None), "between ranks -1 and -1")
	} else {
		before, after := job.Neighbours(false)
		expectError(t, "Sum", Sum(job, x).Err(), "has Barrier")
		expectError(t, "Halo", Halo(job, x, 0, 1, before, after), "between ranks -1 and -1")
	}
	expectError(t, "Broadcast", Broadcast(job, x, job.Rank()), "has Broadcast from rank 1")
	expect(t, "the array afterwards", Max(job, array.Min(x)), []float32{7})
}

func explode(v float32) float32 {
	if v == 0 {
		panic("boom")
	}
	return v
}

func TestRankFailedArray(t *testing.T) {
	freed := array.Zeros[float32](dev, 6, 4)
	freed.Free()
	for _, bad := range []struct {
		x    *array.Array[float32]
		want string
	}{
		{array.Map(array.Zeros[float32](dev, 6, 4), explode).Eval(), "boom"},
		{freed, "freed"},
		{nil, "nil"},
	} {
		if !isLast() {
			bad.x = array.Zeros[float32](dev, 6, 4)
		}
		for _, name := range operationNames {
			err := operations(bad.x)[name]()
			expectError(t, name, err, bad.want)
			if e, ok := errors.AsType[*RankError](err); ok == isLast() || ok && e.Rank != job.Size()-1 {
				t.Errorf("%v: %s gave %#v", job, name, err)
			}
		}
	}
	if _, ok := errors.AsType[*gander.PanicError](dev.Sync()); !ok {
		t.Error("Sync lost the panic")
	}
	check(t, job.Barrier())
}

func ratio(a, b int) int { return a / b }

func TestRankPanicInOperator(t *testing.T) {
	smallParts(t)
	if job.Size() == 1 {
		t.Skip("one rank combines nothing")
	}
	for _, n := range []int{1, 100} {
		x := array.Full(dev, 1, n)
		check(t, x.Set(0, n-1))
		expectError(t, "AllReduce", AllReduce(job, x, ratio).Err(), "divide by zero")
		_ = dev.Sync()
	}
}

// failsMidway is a vector that is freed after its first part.
type failsMidway struct{ vector }

func (v failsMidway) read(dst []byte, start, n int) error {
	if start > 0 {
		return gander.ErrFreed
	}
	return v.vector.read(dst, start, n)
}

func TestRankFailureDuringTransfer(t *testing.T) {
	smallParts(t)
	if job.Size() == 1 {
		t.Skip("one rank transfers nothing")
	}
	want := "rank 0: its array failed during the transfer"
	if job.Rank() == 0 {
		want = "freed"
	}
	expectError(t, "broadcast", hostRoute{job}.broadcast(failsMidway{fresh[int](dev, 5000)}, 0), want)
}

func TestRankBadArguments(t *testing.T) {
	x, offset := array.Zeros[int](dev, 5), job.Size()
	for _, c := range []struct {
		err  error
		want string
	}{
		{Send(job, x, job.Size(), 0), "there is no rank"},
		{Recv(job, x, None, 0), "there is no rank -1"},
		{Broadcast(job, x, -2), "there is no rank -2"},
		{Halo(job, x, 1, 1, None, None), "there is no axis 1"},
		{Halo(job, x, 0, 2, None, None), "a halo of width 2 does not fit"},
		{Halo(job, x, 0, -1, None, None), "a halo of width -1 does not fit"},
		{Halo(job, x, 0, 1, 99, None), "there is no rank 99"},
		{Halo(job, x.Broadcast(3, 5), 0, 1, None, None), "broadcast"},
		{Sum(job, array.Scalar(1)).Err(), "no device"},
		{Sum[int](job, nil).Err(), "nil"},
		{AllReduce(job, x, nil).Err(), "the function is nil"},
		{AllReduce(job, x, func(a, b int) int { return a + b + offset }).Err(), "offset"}, //gander:novet as the error is wanted
	} {
		expectError(t, "a call", c.err, c.want)
	}
}

func TestRankRecordingIsRefused(t *testing.T) {
	x := array.Zeros[int](dev, 3)
	_, err := dev.Record(func() error { return Halo(job, x, 0, 1, None, None) })
	expectError(t, "Record", err, "cannot exchange an array with other ranks")

	// What a recording has yet to compute must not reach a rank that is not recording.
	own, received := job.Rank(), make(chan error)
	go func() { received <- Recv(job, array.Zeros[int](dev, 3), own, 0) }()
	_, _ = dev.Record(func() error { return SendRecv(job, array.Add(x, x), own, x, None, 0) })
	expectError(t, "Recv", <-received, "cannot exchange an array with other ranks")
}
