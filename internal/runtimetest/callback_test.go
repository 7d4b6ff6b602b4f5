package runtimetest

import (
	"bytes"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/foreign"
	"github.com/gander-gpu/gander/npy"
)

// meddler calls a function at each write.
type meddler struct {
	bytes.Buffer
	meddle func()
}

func (m *meddler) Write(b []byte) (int, error) {
	m.meddle()
	return m.Buffer.Write(b)
}

func (m *meddler) WriteString(s string) (int, error) { return m.Write([]byte(s)) }

const cannotClose = "cannot close it"

func TestACallbackCannotCloseItsDevice(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		ok(t, pinned(t, dev, 1).Access(t.Context(), func([]int32) {
			ok(t, newStream(t, dev).Close())
			fails(t, dev.Close(), cannotClose)
		}))
		if err := foreign.Use(dev, func(uintptr, []uintptr) error { return dev.Close() }); !errors.Is(err, errors.ErrUnsupported) {
			fails(t, err, cannotClose)
		}
		holds(t, array.From(dev, []int32{1}), 1)
	})
}

// On the host a file's writer is handed the array's own memory.
func TestAFileCannotUseItsDevice(t *testing.T) {
	dev := open(t, "go")
	file, x := new(meddler), array.From(dev, []int32{1, 2})
	file.meddle = func() {
		if file.Len() > 0 { // past the header
			fails(t, dev.Close(), cannotClose)
			fails(t, x.Fill(0), "has been lent")
		}
	}
	ok(t, npy.Write(file, x))
}

func TestAForeignCallCannotWaitForOtherArrays(t *testing.T) {
	dev := open(t, "go")
	x, other := array.Zeros[int32](dev, 1), array.Zeros[int32](dev, 1)
	fails(t, foreign.Use(dev, func(uintptr, []uintptr) error { return other.Fill(1) }, x), "has been lent")
	holds(t, other, 0)
}

// The transfers wait for the pinned memory, and must leave the array to the function that has that.
func TestAccessUsesAnArrayThatATransferWants(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		x := array.Zeros[int32](dev, 1)
		p := pinned(t, dev, 1)
		var transfers sync.WaitGroup
		for round := range int32(20) {
			ok(t, p.Access(t.Context(), func(data []int32) {
				data[0] = round
				transfers.Go(func() { ok(t, p.Upload(x)) })
				time.Sleep(100 * time.Microsecond)
				ok(t, x.Write([]int32{-1}))
			}))
			transfers.Wait()
			holds(t, x, round)
		}
	})
}

func TestACallbackUsesItsGraph(t *testing.T) {
	for _, name := range []string{"go", "interp"} {
		dev := open(t, name)
		x := array.Zeros[int32](dev, 1)
		var g *gander.Graph
		g = record(t, dev, func() error {
			return errors.Join(foreign.Use(dev, func(uintptr, []uintptr) error {
				fails(t, g.Replay(), "cannot replay that graph")
				g.Free()
				return nil
			}), run(dev, step, 1, x))
		})
		ok(t, g.Replay())
		holds(t, x, 1)
		fails(t, g.Replay(), "has been freed")
	}
}

func TestTheOutputCannotUseItsDevice(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		x, s := array.Zeros[int32](dev, 1), newStream(t, dev)
		var next strings.Builder
		first := &meddler{meddle: func() {
			for _, err := range []error{dev.Sync(), x.Err(), run(dev, step, 1, x), s.Close(), dev.Close()} {
				fails(t, err, "cannot use the device")
			}
			dev.SetOutput(&next)
		}}
		dev.SetOutput(first)
		ok(t, run(dev, say, 1, x), dev.Sync(), run(dev, say, 2, x), dev.Sync())
		if first.String() != "1 0\n" || next.String() != "2 0\n" {
			t.Errorf("printed %q, and then %q", first, &next)
		}
	})
}
