package safetensors_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	. "github.com/gander-gpu/gander/internal/filetest"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/num"
	"github.com/gander-gpu/gander/safetensors"
)

type tensors = map[string]array.AnyExpr

func open(t testing.TB, path string) *safetensors.File {
	t.Helper()
	f := Must(safetensors.Open(path))(t)
	t.Cleanup(func() { Check(t, f.Close()) })
	return f
}

// exchange loads what Python wrote, and gathers what it should have been.
type exchange struct {
	*testing.T
	dev    *gander.Device
	theirs *safetensors.File
	ours   tensors
}

func roundTrip[T any](e *exchange, dtype string, values ...T) {
	matrix := array.From(e.dev, values, 2, 3)
	for form, x := range map[string]*array.Array[T]{".matrix": matrix, ".scalar": matrix.Index(0, 0).Index(0, 1), ".empty": matrix.Slice(0, 0, 0, 1)} {
		Holds(e, Must(safetensors.Load[T](e.dev, e.theirs, dtype+form))(e), Must(x.Read())(e), x.Shape()...)
		e.ours[dtype+form] = x
	}
}

func numbers[T num.Real](e *exchange, dtype string) {
	values := []T{}
	for _, v := range []int{0, 1, 2, 3, 96, -7} {
		if dtype[0] == 'u' {
			v = max(v, -v)
		}
		values = append(values, num.Convert[T](v))
	}
	roundTrip(e, dtype, values...)
}

func TestRoundTripsWithPython(t *testing.T) {
	theirs, ours := File(t, nil), File(t, nil)
	Python(t, "testdata/peer.py", "write", theirs)
	e := &exchange{t, Device(t, "go"), open(t, theirs), tensors{}}
	roundTrip(e, "bool", false, true, true, true, true, true)
	roundTrip[complex64](e, "complex64", 0, 1, 2, 3, 96, -7)
	for dtype, test := range map[string]func(*exchange, string){
		"int8": numbers[int8], "int16": numbers[int16], "int32": numbers[int32], "int64": numbers[int],
		"uint8": numbers[uint8], "uint16": numbers[uint16], "uint32": numbers[uint32], "uint64": numbers[uint64],
		"float16": numbers[num.Float16], "float32": numbers[float32], "float64": numbers[float64],
		"bfloat16": numbers[num.BFloat16], "float8_e4m3fn": numbers[num.Float8E4M3FN], "float8_e5m2": numbers[num.Float8E5M2],
	} {
		test(e, dtype)
	}
	metadata := map[string]string{"format": "np", `größe "<&>"`: "a\nb"}
	if got := e.theirs.Metadata(); !maps.Equal(got, metadata) {
		t.Errorf("the metadata is %q, want %q", got, metadata)
	}
	if list := fmt.Sprint(e.theirs.List()); !strings.Contains(list, "{scale F8_E8M0 [2]}") || !strings.Contains(list, "{float8_e4m3fn.matrix num.Float8E4M3FN [2 3]}") {
		t.Errorf("the file lists %s", list)
	}
	Check(t, safetensors.Save(ours, e.ours, metadata))
	Python(t, "testdata/peer.py", "check", ours)
}

func TestViewsAndExpressionsOnEveryDevice(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		path, x := File(t, nil), array.From(dev, []int32{1, 2, 3, 4}, 2, 2)
		Check(t, safetensors.Save(path, tensors{"": x.Transpose(), "sum": array.Add(x, x), "pairs": array.From(dev, [][2]uint8{{5, 6}})}, nil))
		f := open(t, path)
		Holds(t, Must(safetensors.Load[int32](dev, f, ""))(t), []int32{1, 3, 2, 4}, 2, 2)
		Holds(t, Must(safetensors.Load[[2]int32](dev, f, "sum"))(t), [][2]int32{{2, 4}, {6, 8}}, 2)
		Holds(t, Must(safetensors.Load[uint8](dev, f, "pairs"))(t), []uint8{5, 6}, 1, 2)
	})
}

func raw(header, data string) []byte {
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header+data...)
}

func entry(name, dtype, shape, offsets string) string {
	return fmt.Sprintf(`%q:{"dtype":%q,"shape":[%s],"data_offsets":[%s]}`, name, dtype, shape, offsets)
}

func file(data string, entries ...string) []byte {
	return raw("{"+strings.Join(entries, ",")+"}", data)
}

func loadX(dev *gander.Device, path string) error {
	f, err := safetensors.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	_, err = safetensors.Load[float32](dev, f, "x")
	return err
}

var badFiles = []struct {
	data []byte
	want string
}{
	{nil, "it is empty"},
	{[]byte("\x80\x02\x8a\x0al\xfc\x9cF\xf9 j\xa8P"), "pickle"},
	{[]byte("PK\x03\x04\x00\x00\x08\x08\x00\x00"), "PyTorch checkpoint"},
	{[]byte("\x93NUMPY\x01\x00\x76\x00{"), "npy.Load"},
	{[]byte("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"},
	{[]byte("<!DOCTYP html>"), "not a safetensors file"},
	{[]byte("\xff\xff\xff\xff\xff\xff\xff\xff{}"), "header is too large"},
	{[]byte("\x00\x00\x00\x05\x00\x00\x00\x00{}"), "promises 83886080 bytes of header and holds 2"},
	{file(""), "the file has none"},
	{file("1234", entry("y", "F32", "", "0,4")), `the file has "y"`},
	{file("12", entry("x", "BF16", "", "0,2")), "the element type is num.BFloat16, not float32"},
	{file("1", entry("x", "F4", "2", "0,1")), "the element type is F4"},
	{file("1234", entry("x", "F32", "1000000000", "0,4000000000")), "promises 4000000000 bytes of data and holds 4"},
	{file("1234", entry("x", "F32", "1000000000", "0,4")), "the data_offsets span 4"},
	{file("", entry("x", "F32", "4294967296,4294967296", "0,0")), "too large"},
	{file("12345", entry("x", "F32", "", "0,4")), "describes only 4"},
	{file("12345", entry("x", "F32", "", "1,5")), "overlap or leave a gap"},
	{file("1234", entry("x", "F32", "", "0,4"), entry("y", "F32", "", "0,4")), "overlap or leave a gap"},
	{file("12345678", entry("x", "F32", "", "0,4"), entry("x", "F32", "", "4,8")), `"x" occurs twice`},
	{file("1234", entry("x", "F32", "", "4,0")), "ascending"},
	{file("", entry("x", "F32", "-1", "0,0")), "expected an integer"},
	{file("", entry("x", "F32", "null", "0,0")), "expected an integer"},
	{file("1234", entry("x", "F32", "1.5", "0,4")), "expected an integer"},
	{file("1234", entry("x", "F32", strings.Repeat("1,", 64)+"1", "0,4")), "more than 64"},
	{file("", `"x":null`), "needs a dtype"},
	{file("", `"x":[]`), "expected an object"},
	{file("", `"x":{"more":`+strings.Repeat("[", 100_000)), "depth"},
	{file("", `"__metadata__":{"a":1}`), `"__metadata__": "a"`},
	{file("", "\"\xff\":{}"), "not UTF-8"},
	{raw("{}{}", ""), "something follows"},
	{raw(`{"x":{`, ""), "malformed"},
}

func TestBadFilesCostLittleAndSayWhy(t *testing.T) {
	dev := Device(t, "go")
	for _, c := range badFiles {
		path := File(t, c.data)
		if used := Allocated(func() { Fails(t, loadX(dev, path), c.want) }); used > 6<<20 {
			t.Errorf("%s: took %d bytes", c.want, used)
		}
	}
	_, err := safetensors.Load[float32](dev, nil, "x")
	Fails(t, err, "nil")

	whole := file("1234", entry("x", "F32", "", "0,4"))
	for n := 1; n < len(whole); n++ {
		if err := loadX(dev, File(t, whole[:n])); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("a file cut after %d bytes gives %v", n, err)
		}
	}
}

func TestWhatPythonAccepts(t *testing.T) {
	header := ` {"__metadata__": null, "x": {"more": [{}], "data_offsets": [0, 3], "shape": [3], "dtype": "BOOL"}}` + "\n  "
	f := open(t, File(t, raw(header, "\x00\x01\xfe")))
	Holds(t, Must(safetensors.Load[bool](Device(t, "go"), f, "x"))(t), []bool{false, true, true}, 3)
}

func TestFailedSaveKeepsTheOldFile(t *testing.T) {
	dev, path := Device(t, "go"), File(t, []byte("old"))
	x := array.From(dev, []int{1, 0})
	for want, bad := range map[string]tensors{
		"divide by zero":       {"a": x, "b": array.Div(x, x)},
		"nil":                  {"a": nil},
		"no complex128":        {"a": array.Zeros[complex128](dev)},
		"no struct{X int8}":    {"a": array.Zeros[struct{ X int8 }](dev)},
		"is num.Float8E4M3FN":  {"a": array.Zeros[num.Float8E4M3](dev)},
		"cannot name a tensor": {"__metadata__": x},
		"use UTF-8":            {"\xff": x},
	} {
		Fails(t, safetensors.Save(path, bad, nil), want)
	}
	Fails(t, safetensors.Save(path, nil, map[string]string{"a": "\xff"}), "not UTF-8")
	_ = dev.Sync()
	if got, files := Must(os.ReadFile(path))(t), Must(os.ReadDir(filepath.Dir(path)))(t); string(got) != "old" || len(files) != 1 {
		t.Errorf("the file holds %q, and its folder %v", got, files)
	}
}

// FuzzOpen checks that no file panics, and that in one that opens each tensor loads as it is listed.
func FuzzOpen(f *testing.F) {
	for _, c := range badFiles {
		f.Add(c.data[:min(len(c.data), 1000)])
	}
	f.Add(file("123456789", entry("x", "F32", "2,1", "1,9"), entry("y", "U8", "", "0,1"), `"__metadata__":{"a":"b"}`))
	dev := Device(f, "go")
	path, rewrite := Rewriter(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		rewrite(t, data)
		file, err := safetensors.Open(path)
		if err != nil {
			return
		}
		defer func() { Check(t, file.Close()) }()
		for _, info := range file.List() {
			x, err := safetensors.Load[float32](dev, file, info.Name)
			if (err == nil) != (info.Type == "float32") || err == nil && fmt.Sprint(x.Shape()) != fmt.Sprint(info.Shape) {
				t.Errorf("%v loads as %v, %v", info, x, err)
			}
		}
	})
}

// BenchmarkFiles times files of 64 float32 tensors beside the Python package, in the system's cache.
func BenchmarkFiles(b *testing.B) {
	dev, path := Device(b, ""), File(b, nil)
	for _, n := range []int{256, 1 << 20} {
		all := tensors{}
		for i := range 64 {
			all[fmt.Sprint("layer", i)] = array.Full[float32](dev, 1, n)
		}
		setup := fmt.Sprintf("import os, numpy as np, safetensors.numpy as st; x = {f'layer{i}': np.ones(%d, 'f4') for i in range(64)}", n)
		Check(b, safetensors.Save(path, all, nil))
		Beside(b, fmt.Sprint("load/", n), 64*4*n, path, func(b *testing.B) {
			f := Must(safetensors.Open(path))(b)
			for _, info := range f.List() {
				defer Must(safetensors.Load[float32](dev, f, info.Name))(b).Free()
			}
			Check(b, f.Close())
		}, setup, "st.load_file(path)")
		Beside(b, fmt.Sprint("save/", n), 64*4*n, path, func(b *testing.B) {
			Check(b, os.Remove(path))
			Check(b, safetensors.Save(path, all, nil))
		}, setup, "os.remove(path); st.save_file(x, path)")
	}
}
