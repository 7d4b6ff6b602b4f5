package harness

import (
	"errors"
	"fmt"
	"io"

	"github.com/gander-gpu/gander"
)

// Growth gives a report of how the time and the memory of each case grow in its larger twin.
func Growth(small, large []Case) Report {
	return Report{Name: "growth", Write: func(w io.Writer, dev *gander.Device) error {
		for i := range small {
			micros, bytes, err := small[i].cost(dev)
			moreMicros, moreBytes, failure := large[i].cost(dev)
			if err := errors.Join(err, failure); err != nil {
				return fmt.Errorf("%s: %w", large[i].Name, err)
			}
			_, _ = fmt.Fprintf(w, "%s: %.1f× the time, %.1f× the memory\n", large[i].Name, moreMicros/micros, moreBytes/bytes)
		}
		return nil
	}}
}

// cost checks a case, and gives its time and all the memory that it takes of the device.
func (c Case) cost(dev *gander.Device) (micros, bytes float64, err error) {
	b := &benchmark{Case: c}
	b.err = errors.Join(c.Check(dev), dev.Trim())
	before := dev.Memory()
	b.measure(dev)
	after := dev.Memory()
	return b.micros, float64(after.InUse + after.Pooled - before.InUse), b.err
}
