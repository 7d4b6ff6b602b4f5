package streams

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
)

var (
	//go:embed peers.py
	pythonPeer []byte
	//go:embed peers.cu
	cudaPeer []byte
)

func same(got, want []byte) error {
	if !slices.Equal(got, want) {
		return errors.New("the bytes differ")
	}
	return nil
}

func holds(x *array.Array[byte], want []byte) error {
	got, err := x.Read()
	return errors.Join(err, same(got, want))
}

// ends is the two ends of a transfer. At first only data has the pattern.
type ends struct {
	data   []byte
	x      *array.Array[byte]
	pinned func() *array.Pinned[byte]
}

var ways = []struct {
	name  string
	trial func(e ends) harness.Trial
}{
	{"From", func(e ends) harness.Trial {
		return harness.Timed(func() *array.Array[byte] { return array.From(e.x.Device(), e.data) }, func(x *array.Array[byte]) error { return holds(x, e.data) })
	}},
	{"Write", func(e ends) harness.Trial {
		return harness.InPlace(func() error { return e.x.Write(e.data) }, func() error { return holds(e.x, e.data) })
	}},
	{"Read", func(e ends) harness.Trial {
		var got []byte
		err := e.x.Write(e.data)
		return harness.InPlace(func() (err error) { got, err = e.x.Read(); return err }, func() error { return errors.Join(err, same(got, e.data)) })
	}},
	{"ReadInto", func(e ends) harness.Trial {
		got, err := make([]byte, len(e.data)), e.x.Write(e.data)
		return harness.InPlace(func() error { return e.x.ReadInto(got) }, func() error { return errors.Join(err, same(got, e.data)) })
	}},
	{"pinned upload", func(e ends) harness.Trial {
		p := e.pinned()
		err := p.Access(context.Background(), func(data []byte) { copy(data, e.data) })
		return harness.InPlace(func() error { return p.Upload(e.x) }, func() error { return errors.Join(err, holds(e.x, e.data)) })
	}},
	{"pinned download", func(e ends) harness.Trial {
		p, err := e.pinned(), e.x.Write(e.data)
		return harness.InPlace(func() error { return p.Download(e.x) }, func() error {
			return errors.Join(p.Access(context.Background(), func(got []byte) { err = errors.Join(err, same(got, e.data)) }), err)
		})
	}},
}

func transfers() harness.Suite {
	s := harness.Suite{Peers: []harness.Peer{
		{Name: "PyTorch", Rival: true, Command: harness.Python(pythonPeer)},
		{Name: "CUDA C", Rival: true, Command: harness.CUDA(cudaPeer)},
	}}
	for _, size := range []int{4000, 200_000, 2_048_000, 12_000_000, 268_435_456} {
		data := make([]byte, size)
		for i := range data {
			data[i] = byte(i % 251)
		}
		for _, way := range ways {
			s.Cases = append(s.Cases, harness.Case{Name: fmt.Sprint(way.name, " ", size), Prepare: func(in *harness.Inputs) harness.Trial {
				return way.trial(ends{data, array.Zeros[byte](in.Device, size), func() *array.Pinned[byte] {
					p, _ := array.NewPinned[byte](in.Device, size) // a nil one fails the check
					return p
				}})
			}})
		}
	}
	return s
}
