package trial

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/gander-gpu/gander"
)

// A Case is a computation to compare devices on.
type Case struct {
	// Compute is called once or more for each device.
	Compute func(dev *gander.Device) ([]Array, error)
	// Launch is what Compute runs, if that is one launch.
	Launch *Launch
	// Tolerance, if positive, is how far a float may be off, as a part of the largest in its array.
	Tolerance float64
	// Panic, if not nil, is a part of the message of the panic that is expected.
	Panic *string
}

// An Array is a result.
type Array struct {
	Name  string
	Shape []int
	Data  reflect.Value // a slice
}

// An Outcome is what a computation leaves on one device.
type Outcome struct {
	Arrays  []Array // none after an error or a panic
	Printed string
	Panic   *gander.PanicError
	Err     error
}

// Run runs the computation.
func (c *Case) Run(dev *gander.Device) Outcome { return c.run(dev, new(strings.Builder)) }

func (c *Case) run(dev *gander.Device, printed *strings.Builder) (o Outcome) {
	dev.SetOutput(printed)
	arrays, err := c.Compute(dev)
	if pending := dev.Sync(); err == nil {
		err = pending
	}
	o.Printed = printed.String()
	if p, ok := errors.AsType[*gander.PanicError](err); ok {
		o.Panic = p
	} else if o.Err = err; err == nil {
		o.Arrays = arrays
	}
	return o
}

// Kind is a way to fail.
type Kind string

// The kinds. Only the first four may be a device's fault.
const (
	WrongValue Kind = "value"
	WrongPanic Kind = "panic"
	WrongText  Kind = "print"
	Failed     Kind = "error"

	Unexpected Kind = "unexpected" // the reference panics or does not, against what the case says
	Racy       Kind = "race"
	Unsafe     Kind = "unsafe" // it could hang or corrupt the process
)

// A Verdict is what a comparison found. With no Kind all is well, and Text may have a remark.
type Verdict struct {
	Kind Kind
	Text string
}

func verdict(kind Kind, format string, args ...any) Verdict {
	return Verdict{kind, fmt.Sprintf(format, args...)}
}

// Expect checks the reference's outcome against what the case expects of it.
func (c *Case) Expect(o Outcome) Verdict {
	switch {
	case o.Err != nil:
		return verdict(Failed, "%v", o.Err)
	case o.Panic != nil && c.Panic == nil:
		return verdict(Unexpected, "%v", o.Panic)
	case c.Panic != nil && (o.Panic == nil || !strings.Contains(o.Panic.Message, *c.Panic)):
		return verdict(Unexpected, "want a panic with %q, and %s gives %s", *c.Panic, Reference, describePanic(o.Panic))
	}
	return Verdict{}
}

func describePanic(p *gander.PanicError) string {
	if p == nil {
		return "no panic"
	}
	return fmt.Sprintf("%q at %s:%d in item %d", p.Message, p.File, p.Line, p.Item)
}

func samePanic(got, want *gander.PanicError) bool {
	if got == nil || want == nil {
		return got == want
	}
	// Go has no line for a panic that no code of the user's leads to.
	return got.Item == want.Item && got.Message == want.Message && (want.File == "" || got.File == want.File && got.Line == want.Line)
}
