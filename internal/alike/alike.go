// Package alike compares results as Gander promises them: bit for bit, but for padding and the bits of NaNs.
package alike

import (
	"bytes"
	"math"
	"reflect"
	"strings"
	"unsafe"
)

// Leeway is how far floats may be apart. The zero value allows nothing.
type Leeway struct {
	// Tolerance is a part of the largest finite magnitude that a field has in its slice.
	Tolerance float64
	// Rough, without a Tolerance, lets half the digits of each float be off.
	Rough bool
	// Finite leaves out the floats that are wanted to be NaN.
	Finite bool
}

// Exact reports whether no number may be off.
func (l Leeway) Exact() bool { return l.Tolerance == 0 && !l.Rough }

// A Difference counts the elements in which two slices differ, and describes the first.
type Difference struct {
	Count, First int
	Field        string  // the path to the number within the element, if that has several
	Slack        float64 // by which that number could have been off
	Got, Want    string  // its values, with their bits
}

// Compare takes two slices of one type and length, whose elements are made of numbers, booleans and strings.
func Compare(got, want reflect.Value, l Leeway) (d Difference) {
	if SameBytes(got, want) {
		return d
	}
	fields := scalarsOf(want.Type().Elem(), "", 0)
	slack := make([]float64, len(fields))
	for k, f := range fields {
		slack[k] = l.slack(f, want)
	}
	for i := range want.Len() {
		g, w := element(got, i), element(want, i)
		for k, f := range fields {
			if l.same(f, g, w, slack[k]) {
				continue
			}
			if d.Count == 0 {
				d = Difference{First: i, Field: strings.TrimPrefix(f.path, "."), Slack: slack[k], Got: f.describe(g), Want: f.describe(w)}
			}
			d.Count++
			break
		}
	}
	return d
}

func (l Leeway) slack(f scalar, want reflect.Value) (slack float64) {
	if l.Exact() || f.digits == 0 {
		return 0
	}
	tolerance := l.Tolerance
	if tolerance == 0 {
		tolerance = math.Exp2(-float64(f.digits) / 2)
	}
	for i := range want.Len() {
		if x := math.Abs(f.float(element(want, i))); x <= math.MaxFloat64 {
			slack = max(slack, tolerance*x)
		}
	}
	return slack
}

func (l Leeway) same(f scalar, got, want unsafe.Pointer, slack float64) bool {
	if equal := f.identical(got, want); equal || f.digits == 0 {
		return equal
	}
	x, y := f.float(got), f.float(want)
	return math.IsNaN(y) && (l.Finite || math.IsNaN(x)) || !l.Exact() && math.Abs(x-y) <= slack
}

func element(slice reflect.Value, i int) unsafe.Pointer { return slice.Index(i).Addr().UnsafePointer() }

// SameBytes reports whether two slices hold the very same bytes.
func SameBytes(a, b reflect.Value) bool { return bytes.Equal(Bytes(a), Bytes(b)) }

// Bytes gives the memory of a slice.
func Bytes(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), uintptr(slice.Len())*slice.Type().Elem().Size())
}
