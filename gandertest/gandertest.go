package gandertest

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/alike"
	"github.com/gander-gpu/gander/internal/trial"
)

// Launch runs a kernel on every device, and fails the test where one differs from the device "go".
// It is [gander.Launch] with slices in the place of arrays: each argument has its parameter's own type,
// and an [array.View] takes a slice or a [Shaped]. Options may follow the arguments.
//
// Each device starts from the same contents, and slices that overlap do so there too. In the end they
// hold what the kernel left on "go", for the test to check.
func Launch(t testing.TB, grid gander.Grid, kernel any, args ...any) {
	t.Helper()
	var options []Option
	args = slices.DeleteFunc(slices.Clone(args), func(arg any) bool {
		option, ok := arg.(Option)
		if ok {
			options = append(options, option)
		}
		return ok
	})
	l, err := trial.NewLaunch(grid, kernel, args)
	if err != nil {
		t.Fatalf("gandertest: %v", err)
	}
	for i, result := range compare(t, &trial.Case{Compute: l.Run, Launch: l}, options) {
		// A slice that the kernel only reads may be one that parallel tests share.
		if given := l.Slices[i].Value; !alike.SameBytes(given, result.Data) {
			reflect.Copy(given, result.Data)
		}
	}
}

// Array calls compute with every device, and fails the test where the result differs from that on the
// device "go". It returns the elements of the latter, in row-major order.
//
// It may call compute several times for one device, so compute must do the same each time.
func Array[T any](t testing.TB, compute func(dev *gander.Device) array.Expr[T], options ...Option) []T {
	t.Helper()
	results := compare(t, &trial.Case{Compute: func(dev *gander.Device) ([]trial.Array, error) {
		var x array.Expr[T]
		if compute != nil {
			x = compute(dev)
		}
		if x == nil {
			return nil, errors.New("gandertest: the computation is nil, or returns nil")
		}
		data, err := x.Read()
		return []trial.Array{{Name: "the result", Shape: x.Shape(), Data: reflect.ValueOf(data)}}, err
	}}, options)
	if results == nil {
		return nil
	}
	return results[0].Data.Interface().([]T)
}

// Shaped gives a slice the shape, in row-major order, that a kernel's [array.View] of it is to have.
// A difference in it is shown with its coordinates.
func Shaped[T any](data []T, shape ...int) any {
	return trial.Shaped{Data: data, Shape: append([]int{}, shape...)}
}

// An Option changes what [Launch] or [Array] accepts.
type Option struct{ apply func(*trial.Case) error }

// Tolerance lets each float be off by that part of the largest finite magnitude in its array, or in its
// field of an array of structs. Printed lines are then not compared.
func Tolerance(part float64) Option {
	return Option{func(c *trial.Case) error {
		if c.Tolerance = part; !(part >= 0) || math.IsInf(part, 0) {
			return fmt.Errorf("a tolerance must be finite and not negative, and is %v", part)
		}
		return nil
	}}
}

// WantPanic says that an item is to panic with a message that contains text. All devices must then give
// the same message, line and item. Without it, a panic fails the test.
func WantPanic(text string) Option {
	return Option{func(c *trial.Case) error {
		c.Panic = &text
		return nil
	}}
}

// compare gives the reference's results.
func compare(t testing.TB, c *trial.Case, options []Option) []trial.Array {
	t.Helper()
	for _, option := range options {
		if option.apply == nil {
			continue
		}
		if err := option.apply(c); err != nil {
			t.Fatalf("gandertest: %v", err)
		}
	}
	offer(t, c)
	var want trial.Outcome
	if err := trial.With(trial.Reference, func(dev *gander.Device) { want = c.Run(dev) }); err != nil {
		t.Fatal(err)
	}
	if v := c.Expect(want); v.Kind != "" {
		t.Fatal(v.Text)
	}
	for _, name := range trial.Devices() {
		var v trial.Verdict
		switch err := trial.With(name, func(dev *gander.Device) { v = c.Judge(dev, want) }); {
		case err != nil:
			t.Error(err)
		case v.Kind != "":
			t.Error(v.Text)
		case v.Text != "":
			t.Log(v.Text)
		}
	}
	return want.Arrays
}
