package harness

import (
	"encoding/xml"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
)

func TestTable(t *testing.T) {
	timed := func(name string, micros, bytes float64) *benchmark {
		return &benchmark{Case: Case{Name: name, Bytes: bytes}, micros: micros}
	}
	r := &round{peers: []*peer{
		{Peer: Peer{Name: "A", Rival: true}, micros: map[string]float64{"a<b": 160, "slow": 50}},
		{Peer: Peer{Name: "B", Rival: true}, micros: map[string]float64{"a<b": 200}, err: errors.New("no B")},
		{Peer: Peer{Name: "shown"}, micros: map[string]float64{"a<b": 1}},
	}}
	rows := r.rows([]*benchmark{timed("alone", 5, 0), timed("a<b", 20, 1), timed("slow", 100, 800)}, limits{timed("", 100, 1000), timed("", 10, 0)})
	const want = `
t        Gander  ratio  limit         A         B     shown
slow      100.0   0.50    80%      50.0         -         -
a<b        20.0   8.00    50%     160.0     200.0       1.0
alone       5.0                       -         -         -
geometric mean of 2 ratios: 2.00; median 8.00
B is missing, in whole or in part: no B
`
	if got := table("t", rows, r.peers); strings.Join(strings.Fields(got), " ") != strings.Join(strings.Fields(want), " ") {
		t.Errorf("got%swant%s", got, want)
	}
	var svg struct {
		Text []string `xml:"text"`
	}
	if err := xml.Unmarshal(chart("x & y", rows[:2]), &svg); err != nil || !strings.HasSuffix(strings.Join(svg.Text, "|"), "|8×|slow|0.50|a<b|8.00") {
		t.Errorf("the chart has the texts %q: %v", svg.Text, err)
	}
}

func TestWrongResultsAndMissingPeersAreReported(t *testing.T) {
	dev, err := gander.Open("cpu")
	if err != nil {
		t.Skip(err)
	}
	copying := func(name string, want func(int) float32) Case {
		return Case{Name: name, Prepare: func(in *Inputs) Trial { return Timed(Tabulate(in, Uniform, 9).Eval, Equals(9, want)) }}
	}
	s := Suite{Name: "s", Cases: []Case{copying("right", Uniform), copying("wrong", func(int) float32 { return 2 })}, Peers: []Peer{
		{Name: "Absent", Rival: true, Command: func(string, Options) (*exec.Cmd, error) { return exec.Command("no-such-program"), nil }},
	}}
	var text strings.Builder
	out := t.TempDir()
	err = Run(&text, dev, []Suite{s}, Options{Only: regexp.MustCompile(""), Peers: true, Out: out})
	figures, _ := os.ReadFile(filepath.Join(out, "figures.csv"))
	if err == nil || !strings.Contains(err.Error(), "wrong: element 0") || !strings.Contains(text.String(), "Absent is missing") ||
		!strings.Contains(string(figures), "s,right,Gander,") || strings.Contains(string(figures), "wrong") {
		t.Errorf("got %v\n%s\n%s", err, &text, figures)
	}
}
