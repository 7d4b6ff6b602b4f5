package gander

import "github.com/gander-gpu/gander/internal/core"

// A Graph is a recorded sequence of work, which a GPU starts far sooner than as many separate launches.
type Graph core.Graph

// Record calls f, and keeps the launches, array operations and transfers that its goroutine gives to the
// device, on any stream, without running them. Other goroutines are not affected, even if f starts them.
//
// Each replay uses the same arrays, with what they hold by then, and the same values of all other arguments.
// An array that f makes is zero until the first replay. What a replay could not repeat makes Record fail:
// reading an array, waiting, drawing random numbers, and operations whose shape depends on the data.
func (d *Device) Record(f func() error) (*Graph, error) {
	g, err := d.core().Record(f)
	return (*Graph)(g), err
}

// Replay gives the recorded work to the stream whose Record made the graph. It may return before that has run.
func (g *Graph) Replay() error { return (*core.Graph)(g).Replay() }

// Free lets go of the memory of the graph's arrays, which it holds even if they are freed. The garbage
// collector does the same for a graph that is dropped.
func (g *Graph) Free() { (*core.Graph)(g).Free() }
