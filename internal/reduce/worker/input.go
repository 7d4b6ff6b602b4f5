package worker

import (
	"reflect"
	"slices"

	"github.com/gander-gpu/gander/internal/alike"
	"github.com/gander-gpu/gander/internal/shrink"
	"github.com/gander-gpu/gander/internal/trial"
)

// Bounds on the trials that an input is worth.
const (
	zeroedParts   = 64 // of a slice
	simpleNumbers = 48
)

// input shrinks a launch in place.
type input struct {
	*trial.Launch
	fails func() bool
}

func (w *worker) shrinkInput(failure Reply) {
	in := input{w.Launch, func() bool { return w.judge(false).Like(failure) }}
	// Fewer items are as safe to run as all were, and make all later trials quick.
	for i := range in.Range {
		in.lower(reflect.ValueOf(in.Range).Index(i))
	}
	if w.screened = true; w.rounds == 0 {
		screened := w.judge(false)
		failure.Ordered, w.rounds = screened.Ordered, Allowance(screened.Rounds)
	}
	in.lowerSizes()
	for _, s := range in.Slices {
		in.shorten(s)
	}
	for _, s := range in.Slices {
		shrink.Halves(s.Len(), max(1, s.Len()/zeroedParts), func(from, to int) bool { return in.zero(s.Slice(from, to)) })
	}
	in.simplify()
}

// Allowance is how many rounds a smaller case may take, if the case took those.
func Allowance(rounds int64) int64 { return 4*rounds + 100_000 }

// set gives all places the value x if the launch then still fails.
func (in input) set(x reflect.Value, places ...reflect.Value) bool {
	was := make([]reflect.Value, len(places))
	for i, place := range places {
		was[i] = reflect.New(place.Type()).Elem()
		was[i].Set(place)
		place.Set(x.Convert(place.Type()))
	}
	if in.fails() {
		return true
	}
	for i, place := range places {
		place.Set(was[i])
	}
	return false
}

// lower makes integers that are equal smaller, all at once.
func (in input) lower(places ...reflect.Value) {
	shrink.Lower(1, int(places[0].Int()), func(n int) bool { return in.set(reflect.ValueOf(n), places...) })
}

func (in input) lowerSizes() {
	if in.Group != nil {
		in.set(reflect.ValueOf([]int(nil)), reflect.ValueOf(&in.Group).Elem())
	}
	sizes := numbersIn(slices.Concat(elements(reflect.ValueOf(in.Range)), elements(reflect.ValueOf(in.Group)), in.Args))
	sizes = slices.DeleteFunc(sizes, func(v reflect.Value) bool { return !v.CanInt() })
	for _, size := range sizes[:min(len(sizes), simpleNumbers)] {
		// An argument often repeats the size of the range.
		if equal := slices.DeleteFunc(slices.Clone(sizes), func(v reflect.Value) bool { return v.Int() != size.Int() }); len(equal) > 1 {
			in.lower(equal...)
		}
		in.lower(size)
	}
}

func (in input) shorten(s *trial.Slice) {
	if s.Shape == nil {
		shrink.Lower(0, s.Len(), func(n int) bool { return in.set(s.Slice(0, n), s.Value) })
	} else if len(s.Shape) > 0 && s.Len() > 0 {
		row := s.Len() / s.Shape[0]
		s.Shape[0] = shrink.Lower(1, s.Shape[0], func(n int) bool {
			s.Shape[0] = n
			return in.set(s.Slice(0, n*row), s.Value)
		})
	}
}

func (in input) zero(part reflect.Value) bool {
	was := reflect.MakeSlice(part.Type(), part.Len(), part.Len())
	if alike.SameBytes(was, part) {
		return true
	}
	reflect.Copy(was, part)
	if part.Clear(); in.fails() {
		return true
	}
	reflect.Copy(part, was)
	return false
}

// simplify tries plain values for the first numbers that are left.
func (in input) simplify() {
	values := slices.Clone(in.Args)
	for _, s := range in.Slices {
		values = append(values, slices.DeleteFunc(elements(s.Value), reflect.Value.IsZero)...)
	}
	numbers := slices.DeleteFunc(numbersIn(values), reflect.Value.IsZero)
	for _, place := range numbers[:min(len(numbers), simpleNumbers)] {
		plain := []any{0, 1}
		if place.CanComplex() {
			plain = []any{0i, 1 + 0i, 1i}
		}
		for _, x := range plain {
			if x := reflect.ValueOf(x).Convert(place.Type()); x.Equal(place) || in.set(x, place) {
				break
			}
		}
	}
}

func elements(slice reflect.Value) []reflect.Value {
	list := make([]reflect.Value, slice.Len())
	for i := range list {
		list[i] = slice.Index(i)
	}
	return list
}

// numbersIn lists the numbers in values, but for those in slices.
func numbersIn(values []reflect.Value) (numbers []reflect.Value) {
	for _, v := range values {
		if v.CanInt() || v.CanUint() || v.CanFloat() || v.CanComplex() {
			numbers = append(numbers, v)
		} else if !alike.IsSmallFloat(v.Type()) {
			parts, _ := trial.Parts(v)
			numbers = append(numbers, numbersIn(parts)...)
		}
	}
	return numbers
}
