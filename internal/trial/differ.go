package trial

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/gander-gpu/gander/num"
)

// A Comparison holds the names of two outcomes, and how far their floats may be apart.
type Comparison struct {
	Got, Want string
	// Tolerance is a part of the largest finite magnitude that a field has in its array.
	Tolerance float64
	// Rough, without a Tolerance, lets half the digits of each float be off.
	Rough bool
	// Finite leaves out the floats that are wanted to be NaN.
	Finite bool
}

// Differ describes the first difference between two outcomes. Any NaN equals any NaN, and padding does not count.
func (c Comparison) Differ(got, want Outcome) Verdict {
	switch {
	case got.Err != nil:
		return verdict(Failed, "%s: %v", c.Got, got.Err)
	case !samePanic(got.Panic, want.Panic):
		return verdict(WrongPanic, "%s panics differently from %s:%s", c.Got, c.Want, c.pair(describePanic(got.Panic), describePanic(want.Panic)))
	}
	for i, w := range want.Arrays {
		if g := got.Arrays[i]; !slices.Equal(g.Shape, w.Shape) {
			return verdict(WrongValue, "%s differs from %s in the shape of %s:%s", c.Got, c.Want, w.Name, c.pair(fmt.Sprint(g.Shape), fmt.Sprint(w.Shape)))
		} else if text := c.arrays(g, w); text != "" {
			return Verdict{WrongValue, text}
		}
	}
	if got.Printed != want.Printed && c.Tolerance == 0 && !c.Rough {
		g, w, i := strings.SplitAfter(got.Printed, "\n"), strings.SplitAfter(want.Printed, "\n"), 0
		for g[i] == w[i] {
			i++
		}
		return verdict(WrongText, "%s prints differently from %s, first in line %d:%s", c.Got, c.Want, i+1, c.pair(fmt.Sprintf("%q", g[i]), fmt.Sprintf("%q", w[i])))
	}
	return Verdict{}
}

func (c Comparison) pair(got, want string) string {
	width := 1 + max(len(c.Got), len(c.Want))
	return fmt.Sprintf("\n    %-*s %s\n    %-*s %s", width, c.Got+":", got, width, c.Want+":", want)
}

func (c Comparison) arrays(got, want Array) string {
	elem, n := want.Data.Type().Elem(), want.Data.Len()
	if SameBytes(got.Data, want.Data) {
		return ""
	}
	at := func(a Array, i int) unsafe.Pointer { return unsafe.Add(a.Data.UnsafePointer(), uintptr(i)*elem.Size()) }
	fields := scalarsOf(elem, "", 0)
	slack := make([]float64, len(fields))
	for k, f := range fields {
		tolerance := c.Tolerance
		if tolerance == 0 && c.Rough {
			tolerance = math.Exp2(-float64(f.digits) / 2)
		}
		for i := 0; i < n && tolerance > 0 && f.digits > 0; i++ {
			if x := math.Abs(f.float(at(want, i))); x <= math.MaxFloat64 {
				slack[k] = max(slack[k], tolerance*x)
			}
		}
	}
	count, first, field := 0, 0, 0
	for i := n - 1; i >= 0; i-- {
		for k, f := range fields {
			if !c.same(f, at(got, i), at(want, i), slack[k]) {
				count, first, field = count+1, i, k
				break
			}
		}
	}
	if count == 0 {
		return ""
	}
	f, where := fields[field], fmt.Sprint("index ", first)
	if len(want.Shape) > 1 {
		where += fmt.Sprint(", which is ", coordinates(first, want.Shape), " of ", want.Shape)
	}
	if f.path != "" {
		where += ", in " + strings.TrimPrefix(f.path, ".")
	}
	if slack[field] > 0 {
		where += fmt.Sprintf(", by more than %.3g", slack[field])
	}
	return fmt.Sprintf("%s differs from %s in %d of %d elements of %s, first at %s:%s",
		c.Got, c.Want, count, n, want.Name, where, c.pair(f.describe(at(got, first)), f.describe(at(want, first))))
}

func (c Comparison) same(f scalar, got, want unsafe.Pointer, slack float64) bool {
	if equal := f.bits(got) == f.bits(want); equal || f.digits == 0 {
		return equal
	}
	x, y := f.float(got), f.float(want)
	return math.IsNaN(y) && (c.Finite || math.IsNaN(x)) || (c.Tolerance > 0 || c.Rough) && math.Abs(x-y) <= slack
}

func coordinates(i int, shape []int) []int {
	at := make([]int, len(shape))
	for axis, n := range slices.Backward(shape) {
		at[axis], i = i%n, i/n
	}
	return at
}

// SameBytes reports whether two slices hold the very same bytes.
func SameBytes(a, b reflect.Value) bool { return bytes.Equal(bytesOf(a), bytesOf(b)) }

func bytesOf(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), uintptr(slice.Len())*slice.Type().Elem().Size())
}

// A scalar is a number or a boolean in an element.
type scalar struct {
	path   string
	offset uintptr
	typ    reflect.Type
	digits int // binary ones, of a float; else 0
}

var smallFloats = map[reflect.Type]int{
	reflect.TypeFor[num.Float16](): 11, reflect.TypeFor[num.BFloat16](): 8,
	reflect.TypeFor[num.Float8E4M3](): 4, reflect.TypeFor[num.Float8E4M3FN](): 4, reflect.TypeFor[num.Float8E5M2](): 3,
}

// IsSmallFloat tells the structs of package num that are numbers.
func IsSmallFloat(t reflect.Type) bool { return smallFloats[t] > 0 }

func scalarsOf(t reflect.Type, path string, offset uintptr) (list []scalar) {
	switch kind := t.Kind(); {
	case kind == reflect.Float32:
		return []scalar{{path, offset, t, 24}}
	case kind == reflect.Float64:
		return []scalar{{path, offset, t, 53}}
	case kind == reflect.Complex64, kind == reflect.Complex128:
		part := reflect.TypeFor[float64]()
		if kind == reflect.Complex64 {
			part = reflect.TypeFor[float32]()
		}
		return append(scalarsOf(part, path+".real", offset), scalarsOf(part, path+".imag", offset+part.Size())...)
	case kind == reflect.Array:
		for i := range t.Len() {
			list = append(list, scalarsOf(t.Elem(), fmt.Sprintf("%s[%d]", path, i), offset+uintptr(i)*t.Elem().Size())...)
		}
		return list
	case kind == reflect.Struct && !IsSmallFloat(t):
		for field := range t.Fields() {
			if field.Name != "_" {
				list = append(list, scalarsOf(field.Type, path+"."+field.Name, offset+field.Offset)...)
			}
		}
		return list
	}
	return []scalar{{path, offset, t, smallFloats[t]}}
}

func (s scalar) value(element unsafe.Pointer) reflect.Value {
	return reflect.NewAt(s.typ, unsafe.Add(element, s.offset)).Elem()
}

func (s scalar) bits(element unsafe.Pointer) (bits uint64) {
	for i, b := range unsafe.Slice((*byte)(unsafe.Add(element, s.offset)), s.typ.Size()) {
		bits |= uint64(b) << (8 * i)
	}
	return bits
}

func (s scalar) float(element unsafe.Pointer) float64 {
	v := s.value(element)
	if v.CanFloat() {
		return v.Float()
	}
	return v.Interface().(interface{ Float64() float64 }).Float64()
}

func (s scalar) describe(element unsafe.Pointer) string {
	return fmt.Sprintf("%v (0x%0*x)", s.value(element), 2*s.typ.Size(), s.bits(element))
}
