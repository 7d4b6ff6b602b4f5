package gander

import (
	"io"
	"time"

	"github.com/gander-gpu/gander/internal/profile"
)

// A Profile is what a device spent its time on. It prints as a table.
type Profile struct{ taken *profile.Profile }

// A ProfileRow sums up one kernel, or one kind of transfer.
type ProfileRow struct {
	Name       string // a kernel's has those of the program's functions that were compiled into it
	Calls      int
	Time       time.Duration // on the device
	Compile    time.Duration // on the host: compiling, or reading the cache, and loading
	Bytes      int64         // moved by transfers
	PeakMemory int64         // the most bytes that arrays held at any of its calls
}

// Profile calls f, waits for the device, and gives what all streams and goroutines had it do meanwhile.
// It gives the profile also if f fails. Setting GANDER_PROFILE to a folder profiles a whole program.
func (d *Device) Profile(f func() error) (Profile, error) {
	taken, err := d.core().Profile(f)
	return Profile{taken}, err
}

func (p Profile) orEmpty() *profile.Profile {
	if p.taken == nil {
		return profile.New("no device")
	}
	return p.taken
}

// Rows gives the table, the most device time first.
func (p Profile) Rows() []ProfileRow {
	var rows []ProfileRow
	for _, r := range p.orEmpty().Rows() {
		rows = append(rows, ProfileRow(r))
	}
	return rows
}

// String gives the rows as a table, under the device's name and its total time.
func (p Profile) String() string { return p.orEmpty().String() }

// WriteTrace writes each launch and transfer in the JSON that Perfetto (ui.perfetto.dev) opens.
func (p Profile) WriteTrace(w io.Writer) error { return p.orEmpty().WriteTrace(w) }
