package foreign

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

const module = `.version 8.1
// .entry hidden(.param .u8 x)
.file 1 "a/*b.cu"
.visible .entry none() { ret; }
.visible .entry bare { ret; }
/* .entry gone(
   .param .u8 x) */
.visible .entry _Z3mixPf(
	.param .u64 .ptr .global .align 16 _Z3mixPf_param_0, // the output, (x, y)
	.param .f32 a,
	.param .align 8 .b8 pair[24],
	.param .s16 h
) .maxntid 256, 1, 1
{ ret; }
.entry texture(.param .texref t) { ret; }
.entry huge(.param .b64 t[9999]) { ret; }
`

func TestParameters(t *testing.T) {
	mix := []parameter{{".u64", 'u', 8}, {".f32", 'f', 4}, {".b8[24]", 'b', 24}, {".s16", 's', 2}}
	for _, text := range []string{module, strings.ReplaceAll(module, "\n", "\r\n")} {
		for _, c := range []struct {
			name string
			want []parameter
			err  string
		}{
			{name: "none"},
			{name: "bare"},
			{name: "_Z3mixPf", want: mix},
			{name: "hidden", err: `no kernel named "hidden"; it has ["none" "bare" "_Z3mixPf" "texture" "huge"]`},
			{name: "gone", err: "no kernel named"},
			{name: "n.ne", err: "no kernel named"},
			{name: "texture", err: `cannot pass: ".param .texref t"`},
			{name: "huge", err: "at most 32764"},
		} {
			got, err := parametersOf(text, c.name)
			if !slices.Equal(got, c.want) || (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
				t.Errorf("%s: got %v, %v; want %v, %s", c.name, got, err, c.want, c.err)
			}
		}
	}
}

func TestTakes(t *testing.T) {
	for _, c := range []struct {
		parameter
		value any
		want  bool
	}{
		{parameter{kind: 'u', size: 4}, int32(1), true},
		{parameter{kind: 'u', size: 4}, 1, false},
		{parameter{kind: 'u', size: 4}, float32(1), false},
		{parameter{kind: 'f', size: 4}, int32(1), false},
		{parameter{kind: 'f', size: 8}, 1.0, true},
		{parameter{kind: 'b', size: 4}, float32(1), true},
		{parameter{kind: 'b', size: 6}, [3]int16{}, true},
	} {
		if got := c.takes(reflect.TypeOf(c.value)); got != c.want {
			t.Errorf("%c%d takes %T: %v", c.kind, 8*c.size, c.value, got)
		}
	}
}
