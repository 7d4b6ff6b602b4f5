package worker

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/trial"
	"github.com/gander-gpu/gander/num"
)

func TestStageOfAnError(t *testing.T) {
	stack := func(files ...string) error {
		return errors.New("crash\n\t/g/internal/" + strings.Join(files, ".go:1 +0x1\nf()\n\t/g/internal/") + ".go:1")
	}
	for _, c := range []struct {
		err  error
		want string
	}{
		{errors.New("after pass jam: add at a.go:1: no operand"), "pass jam"},
		{stack("ir/builder", "opt/origins", "opt/vectors", "opt/specialize", "compile/compile"), "pass vectors"},
		{stack("opt/specialize", "compile/compile"), "pass specialize"},
		{stack("ir/builder", "lower/expr", "opt/inline"), frontEnd},
		{stack("opt/origins", "target/ptx/printer"), "back end"},
		{errors.New("loading kernel k: invalid PTX"), "back end"},
		{&gander.CompileError{}, "none: the compiler refuses this kernel on purpose"},
	} {
		if got := stageOf(c.err, "back end"); got != c.want {
			t.Errorf("got %q, want %q for %v", got, c.want, c.err)
		}
	}
}

func TestLike(t *testing.T) {
	reply := func(kind trial.Kind, text string, ordered bool) Reply {
		return Reply{Verdict: trial.Verdict{Kind: kind, Text: text}, Ordered: ordered}
	}
	for i, c := range []struct {
		original, now Reply
		want          bool
	}{
		{reply(trial.WrongValue, "at 3", false), reply(trial.WrongValue, "elsewhere", false), true},
		{reply(trial.WrongValue, "", false), reply(trial.Racy, "", false), false},
		{reply(trial.WrongValue, "", false), reply(trial.WrongValue, "", true), false},
		{reply(trial.Failed, "a.go:3:1: kernel k uses T\nin f", false), reply(trial.Failed, "b.go:9:2: kernel k_c4 uses T_c4", false), true},
		{reply(trial.Failed, "cannot call append", false), reply(trial.Failed, "cannot call make", false), false},
	} {
		if got := c.now.Like(c.original); got != c.want {
			t.Errorf("case %d: got %v", i, got)
		}
	}
}

func TestValuesAreSpelledExactly(t *testing.T) {
	type point struct {
		x    float32
		tags [2]uint8
	}
	for _, c := range []struct {
		value any
		want  string
	}{
		{int8(-3), "int8(-3)"},
		{[]int{0, 0}, "make([]int, 2)"},
		{[]float32{0.1, 0, 2, 0}, "[]float32{0.1, 2: 2, 0}"},
		{[]float64{math.Copysign(0, -1)}, "[]float64{float64(<math>Float64frombits(0x8000000000000000))}"},
		{complex64(complex(1, -2)), "complex64(complex(1, -2))"},
		{num.Float16FromBits(0x3c00), "<" + ganderPath + "/num>Float16FromBits(0x3c00)"},
		{[]point{{tags: [2]uint8{1: 7}}}, "[]<" + ganderPath + "/internal/reduce/worker>point{{tags: [2]uint8{1: 7}}}"},
		{point{x: 1}, "<" + ganderPath + "/internal/reduce/worker>point{x: 1}"},
	} {
		v := reflect.New(reflect.TypeOf(c.value)).Elem()
		v.Set(reflect.ValueOf(c.value))
		if got, want := new(speller).value(v, false), strings.NewReplacer("<", "\x00", ">", "\x00").Replace(c.want); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
