package selftest

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
)

func coordinates(t kernel.Thread, _ []uint8, results [][5]int) {
	plane, row, column := t.Index3()
	results[t.Index()] = [...]int{plane, row, column, t.Group(), t.Local()}
}

type record struct {
	Flag  bool
	Small int16
	Wide  int64
	Pair  complex64
}

func echo(t kernel.Thread, flag bool, r record, table [300]uint16, results []record) {
	r.Flag, r.Small = r.Flag && flag, r.Small+int16(table[t.Index()])
	results[t.Index()] = r
}

func arguments(dev *gander.Device) (outcome, error) {
	var table [300]uint16
	for i := range table {
		table[i] = uint16(i * i)
	}
	results := array.Zeros[record](dev, len(table))
	if err := gander.Launch(dev, gander.Range(len(table)), echo, true, record{true, -3, 1 << 40, 2 - 1i}, table, results); err != nil {
		return outcome{}, err
	}
	return outcomeOf(results.Read())
}

func stumble(t kernel.Thread, x []int32) {
	v := x[t.Index()*3]
	if t.Barrier(); t.Index()%100 == 0 {
		kernel.Printf(t, "item %d has %d\n", t.Index(), v)
	}
}

// reports has a kernel print, and then panic in some items while the others wait for them.
func reports(dev *gander.Device) (outcome, error) {
	var printed strings.Builder
	dev.SetOutput(&printed)
	defer dev.SetOutput(nil)
	x := array.From(dev, integers[int32]()).Flip(0).Eval()
	if err := errors.Join(gander.Launch(dev, gander.Range(x.Len()/3), stumble, x), dev.Sync()); err != nil {
		return outcome{}, err
	}
	lines := printed.String()
	err := errors.Join(gander.Launch(dev, gander.Range(1000), stumble, x), dev.Sync())
	p, ok := errors.AsType[*gander.PanicError](err)
	if !ok {
		return outcome{}, errors.Join(errors.New("an index out of range gave no panic"), err)
	}
	return outcomeOf([]string{lines, fmt.Sprintf("%s at line %d, in item %v", p.Message, p.Line, p.Item)}, nil)
}

func step(v uint32) uint32 { return v*1664525 + 1013904223 }

// streams has a second stream, and then a graph, go on from the first one's work.
func streams(dev *gander.Device) (outcome, error) {
	x := array.From(dev, integers[uint32]())
	other, err := dev.NewStream()
	if err != nil {
		return outcome{}, err
	}
	err = errors.Join(array.Assign(x, array.Map(x, step)), other.After(dev.Event()),
		gander.Launch(other, gander.Range(x.Len()), func(t kernel.Thread, x []uint32) { x[t.Index()] ^= 0xff }, x), other.Close())
	if err != nil {
		return outcome{}, err
	}
	graph, err := dev.Record(func() error { return array.Assign(x, array.Map(x, step)) })
	if err != nil {
		return outcome{}, err
	}
	defer graph.Free()
	if err := errors.Join(graph.Replay(), graph.Replay()); err != nil {
		return outcome{}, err
	}
	return outcomeOf(x.Read())
}

func runtimeCases() []Case {
	return []Case{
		computed("transfers", func(dev *gander.Device) array.Expr[uint64] { return array.From(dev, noise(1<<19+3)) }),
		computed("cleared memory", func(dev *gander.Device) array.Expr[uint8] { return array.Zeros[uint8](dev, 1<<18+5) }),
		launched[uint8, [5]int]("coordinates", gander.Range(5, 13, 37).Group(2, 4, 8), coordinates, []uint8{0}, 5*13*37),
		{"arguments", arguments},
		{"printing and panics", reports},
		{"streams and graphs", streams},
	}
}
