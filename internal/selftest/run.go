package selftest

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/alike"
)

// A Case is one piece of work.
type Case struct {
	Name string
	run  func(dev *gander.Device) (outcome, error)
}

// outcome is the results of a case.
type outcome struct {
	values reflect.Value // a slice
	// operands, if set, words what the value at an index was computed from.
	operands func(i int) string
}

// Cases lists all cases, the simplest first.
func Cases() []Case {
	return append(append(append(runtimeCases(), numberCases()...), groupCases()...), libraryCases()...)
}

// ErrHung is the error of a case that did not end. Its device can be neither used nor closed.
var ErrHung = errors.New("it did not end")

// Check runs a case on a device, and fails unless it gives what it gives on the reference.
func (c Case) Check(dev, reference *gander.Device, patience time.Duration) error {
	want, err := c.runOn(reference)
	if err != nil {
		return fmt.Errorf("on the reference: %v", err) //nolint:errorlint // It says nothing of the device.
	}
	done := make(chan error, 1)
	go func() {
		got, err := c.runOn(dev)
		if err == nil {
			err = got.differsFrom(want)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(patience):
		return fmt.Errorf("%w in %v", ErrHung, patience)
	}
}

func (c Case) runOn(dev *gander.Device) (o outcome, err error) {
	err = dev.Scope(func() (err error) {
		o, err = c.run(dev)
		return err
	})
	if unreported := dev.Sync(); err == nil {
		err = unreported
	}
	return o, err
}

func (o outcome) differsFrom(want outcome) error {
	n := want.values.Len()
	if o.values.Len() != n {
		return fmt.Errorf("it gave %d results, and go gives %d", o.values.Len(), n)
	}
	d := alike.Compare(o.values, want.values, alike.Leeway{})
	first, wrong := d.First, d.Count
	if wrong == 0 {
		return nil
	}
	from := ""
	if want.operands != nil {
		from = ", of " + want.operands(first)
	}
	return fmt.Errorf("%d of %d results differ; the first is number %d%s\ngot  %+v\nwant %+v", wrong, n, first, from, o.values.Index(first), want.values.Index(first))
}

func outcomeOf[T any](values []T, err error) (outcome, error) {
	return outcome{values: reflect.ValueOf(values)}, err
}

// computed is the case of an array.
func computed[T any](name string, f func(dev *gander.Device) array.Expr[T]) Case {
	return Case{name, func(dev *gander.Device) (outcome, error) { return outcomeOf(f(dev).Read()) }}
}

// launched is the case of a kernel that takes the operands and n results.
func launched[A, R any](name string, grid gander.Grid, kernel any, operands []A, n int) Case {
	return Case{name, func(dev *gander.Device) (outcome, error) {
		results := array.Zeros[R](dev, n)
		if err := gander.Launch(dev, grid, kernel, array.From(dev, operands), results); err != nil {
			return outcome{}, err
		}
		return outcomeOf(results.Read())
	}}
}

// paired is the case of a function of every two of the values.
func paired[A, R any](name string, values []A, f func(x, y A) R) Case {
	return Case{name, func(dev *gander.Device) (outcome, error) {
		n := len(values)
		o, err := outcomeOf(array.Map2(array.From(dev, values, n, 1), array.From(dev, values, 1, n), f).Read())
		o.operands = func(i int) string { return fmt.Sprintf("x = %v and y = %v", values[i/n], values[i%n]) }
		return o, err
	}}
}
