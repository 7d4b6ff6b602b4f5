package worker

import (
	"fmt"
	"go/format"
	"go/types"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gander-gpu/gander/internal/alike"
	"github.com/gander-gpu/gander/internal/registry"
	"github.com/gander-gpu/gander/internal/source"
	"github.com/gander-gpu/gander/internal/trial"
)

const (
	ganderPath = "github.com/gander-gpu/gander"
	testPath   = ganderPath + "/gandertest"
)

func named(path, name string) string { return "\x00" + path + "\x00" + name }

// speller writes a launch as Go. Whether that compiles is for the command to find out.
type speller struct {
	prog   *source.Program
	shared map[uintptr]string // by their own address, the slices that are parts of a variable
	failed bool
}

// spell gives the body of a test that makes the launch.
func (w *worker) spell() string {
	s, l := &speller{prog: source.New(registry.All), shared: map[uintptr]string{}}, w.Launch
	var code strings.Builder
	for i, stretch := range l.Stretches() {
		if first := stretch.Slices[0]; len(stretch.Slices) > 1 {
			size := int(first.Type().Elem().Size())
			whole := reflect.SliceAt(first.Type().Elem(), first.UnsafePointer(), len(stretch.Bytes)/size)
			fmt.Fprintf(&code, "memory%d := %s\n", i, s.value(whole, false))
			for _, part := range stretch.Slices {
				from := int(stretch.Offset(part)) / size
				s.shared[part.UnsafeAddr()] = fmt.Sprintf("memory%d[%d:%d]", i, from, from+part.Len())
			}
		}
	}
	grid := named(ganderPath, "Range") + "(" + list(l.Range) + ")"
	if l.Group != nil {
		grid += ".Group(" + list(l.Group) + ")"
	}
	var args []string
	for _, arg := range l.Args {
		text := s.value(arg, false)
		if i := slices.IndexFunc(l.Slices, func(s *trial.Slice) bool { return s.Value == arg && s.Shape != nil }); i >= 0 {
			text = fmt.Sprintf("%s(%s, %s)", named(testPath, "Shaped"), text, list(l.Slices[i].Shape))
		}
		args = append(args, text)
	}
	if w.Tolerance > 0 {
		args = append(args, fmt.Sprintf("%s(%v)", named(testPath, "Tolerance"), w.Tolerance))
	}
	if w.Panic != nil {
		args = append(args, fmt.Sprintf("%s(%q)", named(testPath, "WantPanic"), *w.Panic))
	}
	fmt.Fprintf(&code, "%s(t, %s, %s,\n%s)", named(testPath, "Launch"), grid, s.function(reflect.ValueOf(l.Kernel)), strings.Join(args, ",\n"))
	if s.failed {
		return ""
	}
	return code.String()
}

func list(sizes []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(sizes), "[]"), " ", ", ")
}

func (s *speller) function(fn reflect.Value) string {
	ref, err := s.prog.Find(fn)
	spell := func(t types.Type) string {
		return strings.ReplaceAll(types.TypeString(t, func(p *types.Package) string { return named(p.Path(), "") }), "\x00.", "\x00")
	}
	switch {
	case err != nil || slices.Contains(ref.TypeArgs, nil):
		s.failed = true
		return ""
	case ref.Func == nil:
		return "(" + spell(ref.Recv) + ")." + ref.Method.Name()
	case ref.Func.Object == nil:
		var text strings.Builder
		s.failed = s.failed || format.Node(&text, s.prog.Fset, ref.Func.Lit) != nil
		return text.String()
	}
	name := named(ref.Func.Pkg.Path(), ref.Func.Object.Name())
	var args []string
	for _, t := range ref.TypeArgs {
		args = append(args, spell(t))
	}
	if args != nil {
		name += "[" + strings.Join(args, ", ") + "]"
	}
	return name
}

var qualified = regexp.MustCompile(`([\w./~-]+)\.(\w+)`)

func (s *speller) typ(t reflect.Type) string {
	switch {
	case t.PkgPath() != "":
		return named(t.PkgPath(), qualified.ReplaceAllString(t.Name(), named("${1}", "${2}")))
	case t.Kind() == reflect.Slice:
		return "[]" + s.typ(t.Elem())
	case t.Kind() == reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), s.typ(t.Elem()))
	case t.Kind() == reflect.Struct:
		var fields []string
		for field := range t.Fields() {
			fields = append(fields, field.Name+" "+s.typ(field.Type))
		}
		return "struct{" + strings.Join(fields, "; ") + "}"
	}
	return t.String()
}

// value spells v exactly. As an element, it need not repeat its type.
func (s *speller) value(v reflect.Value, element bool) string {
	t := s.typ(v.Type())
	text, constant := fmt.Sprint(v.Kind() == reflect.Bool && v.Bool()), true
	switch kind := v.Kind(); {
	case v.CanAddr() && kind == reflect.Slice && s.shared[v.UnsafeAddr()] != "":
		return s.shared[v.UnsafeAddr()]
	case kind == reflect.Func:
		return s.function(v)
	case alike.IsSmallFloat(v.Type()):
		return fmt.Sprintf("%sFromBits(%#x)", t, v.Field(v.NumField()-1).Uint())
	case kind == reflect.Slice && alike.SameBytes(v, reflect.MakeSlice(v.Type(), v.Len(), v.Len())):
		return fmt.Sprintf("make(%s, %d)", t, v.Len())
	case kind == reflect.Slice, kind == reflect.Array, kind == reflect.Struct:
		if element {
			t = ""
		}
		return t + "{" + strings.Join(s.parts(v), ", ") + "}"
	case v.CanInt():
		text = strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		text = strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		text, constant = float(v.Float(), v.Type().Bits())
	case v.CanComplex():
		re, plainRe := float(real(v.Complex()), v.Type().Bits()/2)
		im, plainIm := float(imag(v.Complex()), v.Type().Bits()/2)
		text, constant = "complex("+re+", "+im+")", plainRe && plainIm
	}
	if constant && element || t == "int" || t == "bool" {
		return text
	}
	return t + "(" + text + ")"
}

// parts spells the fields or elements that are not zero, and the last of a slice.
func (s *speller) parts(v reflect.Value) (texts []string) {
	parts, selectors := trial.Parts(v)
	if v.Kind() == reflect.Slice {
		parts = elements(v)
	}
	next := 0
	for i, part := range parts {
		held := reflect.Append(reflect.Zero(reflect.SliceOf(part.Type())), part)
		if alike.SameBytes(held, reflect.MakeSlice(held.Type(), 1, 1)) && (v.Kind() != reflect.Slice || i < len(parts)-1) {
			continue
		}
		text := s.value(part, v.Kind() != reflect.Struct || part.Kind() <= reflect.Complex128)
		if v.Kind() == reflect.Struct {
			text = selectors[i][1:] + ": " + text
		} else if i != next {
			text = fmt.Sprint(i, ": ", text)
		}
		const perLine = 8
		if len(texts) > 0 && len(texts)%perLine == 0 {
			text = "\n" + text
		}
		texts, next = append(texts, text), i+1
	}
	return texts
}

// float spells a float of the given size, as a constant if one can have its value.
func float(x float64, bits int) (text string, constant bool) {
	switch {
	case x-x == 0 && (x != 0 || !math.Signbit(x)):
		return strconv.FormatFloat(x, 'g', -1, bits), true
	case bits == 32:
		return fmt.Sprintf("%s(%#x)", named("math", "Float32frombits"), math.Float32bits(float32(x))), false
	}
	return fmt.Sprintf("%s(%#x)", named("math", "Float64frombits"), math.Float64bits(x)), false
}
