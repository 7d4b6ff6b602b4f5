package runtimetest

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
)

func negative(v int32) int32 { return -v }

// spans counts the complete events of a trace by name.
func spans(t *testing.T, trace []byte) map[string]int {
	t.Helper()
	var events []struct {
		Name, Ph string
		Ts, Dur  float64
		Pid, Tid int
	}
	ok(t, json.Unmarshal(trace, &events))
	counts := map[string]int{}
	for _, e := range events {
		if e.Ph == "X" && e.Ts >= 0 && e.Dur >= 0 && e.Pid > 0 && e.Tid > 0 {
			counts[e.Name]++
		}
	}
	return counts
}

func TestProfile(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		const n, launches = 64, 1100
		x := array.Zeros[int32](dev, n)
		p, err := dev.Profile(func() error {
			g := record(t, dev, func() error { return run(dev, step, 1, x) })
			ok(t, x.Write(counting(n)), g.Replay())
			for range launches - 1 {
				ok(t, run(dev, step, 1, x))
			}
			_, err := array.Map(x.On(newStream(t, dev)), negative).Read()
			return err
		})
		ok(t, err, run(dev, step, 1, x), dev.Sync())
		row := func(name string) gander.ProfileRow {
			i := slices.IndexFunc(p.Rows(), func(r gander.ProfileRow) bool { return strings.HasSuffix(r.Name, name) })
			if i < 0 {
				t.Fatalf("no %s in\n%v", name, p)
			}
			return p.Rows()[i]
		}
		if r := row("step"); r.Calls != launches || r.Time <= 0 || r.Compile <= 0 || r.PeakMemory < 4*n {
			t.Errorf("got %+v", r)
		}
		if row("upload").Bytes != 4*n || row("download").Bytes != 4*n || row("(runtimetest.negative)").Calls != 1 {
			t.Errorf("got\n%v", p)
		}
		var trace bytes.Buffer
		if ok(t, p.WriteTrace(&trace)); spans(t, trace.Bytes())["step"] <= launches {
			t.Errorf("the trace has %v, want each launch and the compilation", spans(t, trace.Bytes()))
		}
	})
}

func TestProfileByEnvironment(t *testing.T) {
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) {
		dir := filepath.Join(t.TempDir(), "new")
		t.Setenv("GANDER_PROFILE", dir)
		dev := open(t, b.Name)
		for want := range 2 { // the files are whole with no Close
			holds(t, array.From(dev, []int32{1}), 1)
			traces, _ := filepath.Glob(filepath.Join(dir, "*.json"))
			trace, err := os.ReadFile(traces[0])
			table, tableErr := os.ReadFile(strings.TrimSuffix(traces[0], "json") + "txt")
			if ok(t, err, tableErr); spans(t, trace)["upload"] != want+1 || spans(t, trace)["download"] != want+1 || !bytes.Contains(table, []byte("upload")) {
				t.Errorf("got\n%s\n%s", trace, table)
			}
		}
		t.Setenv("GANDER_PROFILE", os.Args[0])
		_, err := gander.Open(b.Name)
		fails(t, err, "GANDER_PROFILE")
	})
}
