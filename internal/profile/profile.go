package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// Kind says what a span's time was spent on.
type Kind string

// The kinds of span.
const (
	Kernel   Kind = "kernel"
	Transfer Kind = "transfer"
	Compile  Kind = "compile"
)

// Span is one piece of work.
type Span struct {
	Kind     Kind
	Name     string
	Track    string // a stream, or the host
	Start    time.Time
	Duration time.Duration
	Bytes    int64 // that a transfer moved
	Memory   int64 // in use when it began
}

// Row sums up one kernel, or one kind of transfer.
type Row struct {
	Name       string
	Calls      int
	Time       time.Duration // on the device
	Compile    time.Duration // on the host: compiling, or reading the cache, and loading
	Bytes      int64         // moved by transfers
	PeakMemory int64         // the most bytes that arrays held at any of its calls
}

// maxSpans bounds a trace. The table goes on counting.
const maxSpans = 1 << 20

// Profile is the work of a device over some time.
type Profile struct {
	device string
	start  time.Time
	rows   map[string]*Row
	spans  []Span // that have not been streamed
	count  int
}

// New begins a profile now.
func New(device string) *Profile {
	return &Profile{device: device, start: time.Now(), rows: map[string]*Row{}}
}

// Add counts a span.
func (p *Profile) Add(s Span) {
	if p.count++; p.count <= maxSpans {
		p.spans = append(p.spans, s)
	}
	r := p.rows[s.Name]
	if r == nil {
		r = &Row{Name: s.Name}
		p.rows[s.Name] = r
	}
	if s.Kind == Compile {
		r.Compile += s.Duration
		return
	}
	r.Calls, r.Time, r.Bytes, r.PeakMemory = r.Calls+1, r.Time+s.Duration, r.Bytes+s.Bytes, max(r.PeakMemory, s.Memory)
}

// Rows gives the table, the most device time first.
func (p *Profile) Rows() []Row {
	rows := make([]Row, 0, len(p.rows))
	for _, r := range p.rows {
		rows = append(rows, *r)
	}
	slices.SortFunc(rows, func(a, b Row) int { return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.Name, b.Name)) })
	return rows
}

func (p *Profile) String() string {
	rows, total := p.Rows(), time.Duration(0)
	for _, r := range rows {
		total += r.Time
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s of device time\n", p.device, duration(total))
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, _ = fmt.Fprintln(w, "share\ttime\tcalls\teach\tcompile\tmoved\tpeak memory\t  name")
	for _, r := range rows {
		_, _ = fmt.Fprintf(w, "%.1f%%\t%s\t%d\t%s\t%s\t%s\t%s\t  %s\n", 100*float64(r.Time)/float64(max(total, 1)), duration(r.Time), r.Calls,
			duration(r.Time/time.Duration(max(r.Calls, 1))), duration(r.Compile), Size(r.Bytes), Size(r.PeakMemory), r.Name)
	}
	_ = w.Flush() // a strings.Builder does not fail
	if p.count > maxSpans {
		fmt.Fprintf(&text, "The trace holds the first %d of %d spans.\n", maxSpans, p.count)
	}
	return text.String()
}

func duration(d time.Duration) string { return scaled(float64(d), 1000, "ns", "µs", "ms", "s") }

// Size words a number of bytes.
func Size(n int64) string { return scaled(float64(n), 1024, "B", "KiB", "MiB", "GiB", "TiB") }

func scaled(x, step float64, units ...string) string {
	if x == 0 {
		return "-"
	}
	for ; x >= step && len(units) > 1; x /= step {
		units = units[1:]
	}
	return fmt.Sprintf("%.1f %s", x, units[0])
}
