package profile

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// event is an entry of a trace. Its times are microseconds.
type event struct {
	Name     string  `json:"name"`
	Category Kind    `json:"cat,omitempty"`
	Phase    string  `json:"ph"`
	Start    float64 `json:"ts"`
	Duration float64 `json:"dur,omitempty"`
	Process  int     `json:"pid"`
	Thread   int     `json:"tid"`
	Args     args    `json:"args"`
}

type args struct {
	Name  string `json:"name,omitempty"`
	Bytes *int64 `json:"bytes,omitempty"`
}

// tracer writes the elements of a JSON array.
type tracer struct {
	tracks map[string]int
	memory int64
}

const traceEnd = "\n]\n"

// write adds the profile's spans to the trace, and ends it. Its first call begins it too.
func (t *tracer) write(to io.Writer, p *Profile) error {
	w, separator := bufio.NewWriter(to), ",\n"
	put := func(e event) {
		e.Process = 1
		text, _ := json.Marshal(e) // it holds only strings and finite numbers
		_, _ = w.WriteString(separator)
		_, _ = w.Write(text) // Flush reports a failure
		separator = ",\n"
	}
	if t.tracks == nil {
		t.tracks, separator = map[string]int{}, "[\n"
		put(event{Name: "process_name", Phase: "M", Args: args{Name: p.device}})
	}
	for _, s := range p.spans {
		if t.tracks[s.Track] == 0 {
			t.tracks[s.Track] = len(t.tracks) + 1
			put(event{Name: "thread_name", Phase: "M", Thread: t.tracks[s.Track], Args: args{Name: s.Track}})
		}
		e := event{Name: s.Name, Category: s.Kind, Phase: "X", Thread: t.tracks[s.Track]}
		e.Start, e.Duration = float64(max(s.Start.Sub(p.start), 0))/1e3, float64(s.Duration)/1e3
		if s.Bytes > 0 {
			e.Args.Bytes = &s.Bytes
		}
		put(e)
		if s.Kind != Compile && s.Memory != t.memory {
			t.memory = s.Memory
			put(event{Name: "memory", Phase: "C", Start: e.Start, Args: args{Bytes: &s.Memory}})
		}
	}
	_, _ = w.WriteString(traceEnd)
	return w.Flush()
}

// WriteTrace writes the spans as JSON.
func (p *Profile) WriteTrace(w io.Writer) error { return new(tracer).write(w, p) }

// Files keeps a profile's table and trace on disk, whole after each Update, as a program may end at any time.
type Files struct {
	Table  string // the path
	trace  *os.File
	tracer tracer
	count  int
}

// Create makes the two files in a folder, with names that no others there have.
func Create(dir, device string) (*Files, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	trace, err := os.CreateTemp(dir, strings.ReplaceAll(device, ":", "")+"-*.json")
	if err != nil {
		return nil, err
	}
	return &Files{Table: strings.TrimSuffix(trace.Name(), filepath.Ext(trace.Name())) + ".txt", trace: trace, count: -1}, nil
}

// Update writes what is new in the profile, which then forgets those spans.
func (f *Files) Update(p *Profile) (err error) {
	if f.count == p.count {
		return nil
	}
	if f.count >= 0 {
		_, err = f.trace.Seek(-int64(len(traceEnd)), io.SeekEnd)
	}
	err = errors.Join(err, f.tracer.write(f.trace, p), os.WriteFile(f.Table, []byte(p.String()), 0o666))
	f.count, p.spans = p.count, p.spans[:0]
	return err
}

// Close closes the trace.
func (f *Files) Close() error { return f.trace.Close() }
