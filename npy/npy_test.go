package npy_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/core"
	. "github.com/gander-gpu/gander/internal/filetest"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/npy"
	"github.com/gander-gpu/gander/num"
)

// raw makes a file of version 2.0.
func raw(header, data string) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte("\x93NUMPY\x02\x00"), uint32(len(header))), header+data...)
}

func file(descr, shape, data string) []byte {
	return raw("{'descr': "+descr+", 'fortran_order': False, 'shape': "+shape+", }\n", data)
}

func load[T any](dev *gander.Device, path string) error {
	_, err := npy.Load[T](dev, path)
	return err
}

var badFiles = []struct {
	data []byte
	want string
}{
	{nil, "it is empty"},
	{[]byte("1,2,3\n4,5,6\n"), `not a .npy file: it begins with "1,2,3\n4,5,"`},
	{[]byte("\x80\x04\x95\x8d\x00\x00\x00\x00\x00\x00\x00"), "pickle"},
	{[]byte("PK\x03\x04\x14\x00\x00\x00\x00\x00"), "npy.OpenArchive"},
	{[]byte("\x02\x00\x00\x00\x00\x00\x00\x00{}"), "safetensors.Open"},
	{[]byte("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"},
	{[]byte("\x93NUMPY\x04\x00\x00\x00"), "version is 4.0"},
	{[]byte("\x93NUMPY\x02\x00\xff\xff\xff\xff"), "header is too large"},
	{file("'|O'", "(1,)", "\x80\x04"), "pickle"},
	{file("'<f8'", "(1,)", "12345678"), "the element type is float64, not float32"},
	{file("'<i4'", "(1,)", "1234"), "the element type is int32, not float32"},
	{file("'<V2'", "(1,)", "12"), "num.BFloat16"},
	{file("'<U1'", "(1,)", "1234"), "the element type is str"},
	{file("'<f16'", "(0,)", ""), "longdouble"},
	{file("[('x', '<f4', (2,))]", "(0,)", ""), "struct{x [2]float32}, not float32"},
	{file("'<f4'", "(2,)", "1234567"), "promises 8 bytes of data and holds 7"},
	{file("'<f4'", "(1,)", "12345"), "more data than its header describes"},
	{file("'<f4'", "(1000000000,)", "1234"), "promises 4000000000 bytes of data and holds 4"},
	{file("'<f4'", "(4294967296, 4294967296)", ""), "too large"},
	{file("'<f4'", "(99999999999999999999,)", ""), "at most 63 bits"},
	{file("'<f4'", "(-1, 0)", ""), "negative"},
	{file("'<f4'", "("+strings.Repeat("1,", 65)+")", "1234"), "65 axes"},
	{file("'<f4'", "[1]", "1234"), "not a tuple of integers"},
	{file("'<f4'", "(1 1)", "1234"), "expected a comma"},
	{file("'<i3'", "()", "123"), `"<i3" is no type`},
	{file("'<f4", "()", "1234"), "malformed"},
	{file("__import__('os')", "()", ""), "malformed"},
	{file(strings.Repeat("[('a', ", 100_000), "()", ""), "nested more than 64 deep"},
	{file("[('a', '<f4', (1000000, 1000000))]", "()", ""), "impossible size"},
	{file("[('a', '<f4'), ('a', '<f4')]", "()", ""), `two fields are named "a"`},
	{raw("{'descr': '<f4', 'shape': ()}", "1234"), "fortran_order"},
	{raw("{'descr': '<f4', 'fortran_order': False, 'shape': (), 'shape': (1,)}", "1234"), "just descr"},
}

func TestBadFilesCostLittleAndSayWhy(t *testing.T) {
	dev := Device(t, "go")
	for _, c := range badFiles {
		path := File(t, c.data)
		used := Allocated(func() {
			err := load[float32](dev, path)
			Fails(t, err, c.want)
			Fails(t, err, "npy: load "+path+": ")
			_, _ = npy.Read[float32](dev, bytes.NewReader(c.data))
		})
		if used > 6<<20 {
			t.Errorf("%s: took %d bytes", c.want, used)
		}
	}
	if err := load[float32](dev, filepath.Join(t.TempDir(), "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file gives %v", err)
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	dev, whole := Device(t, "go"), file("'<f4'", "(2,)", "12345678")
	for n := 1; n < len(whole); n++ {
		_, streamed := npy.Read[float32](dev, bytes.NewReader(whole[:n]))
		if err := load[float32](dev, File(t, whole[:n])); !errors.Is(err, io.ErrUnexpectedEOF) || !errors.Is(streamed, io.ErrUnexpectedEOF) {
			t.Errorf("%d bytes give %v, and as a stream %v", n, err, streamed)
		}
	}
}

func TestOtherWritersHeaders(t *testing.T) {
	dev := Device(t, "go")
	for _, header := range []string{
		`{u'descr': u'<u1', u'fortran_order': False, u'shape': (2L, 1L), }`,
		`{"shape":(2,1,),"fortran_order":True,"descr":"u1"}`,
		"{ 'descr' : '=u1' ,\n 'fortran_order' : False , 'shape' : ( 2 , 1 ) }\r\n",
	} {
		Holds(t, Must(npy.Load[uint8](dev, File(t, raw(header, "\x01\x02"))))(t), []uint8{1, 2}, 2, 1)
	}
}

func TestBoolsBecomeZeroOrOne(t *testing.T) {
	dev := Device(t, "go")
	data, want := make([]byte, 259), make([]bool, 259)
	for i := range data {
		data[i], want[i] = byte(i), byte(i) != 0
	}
	Holds(t, Must(npy.Load[bool](dev, File(t, file("'|b1'", "(259,)", string(data)))))(t), want, 259)
	type flags struct{ B, A bool }
	Holds(t, Must(npy.Load[flags](dev, File(t, file("[('a', '|b1'), ('b', '|b1')]", "()", "\x02\x00"))))(t), []flags{{A: true}})
}

func TestElementTypes(t *testing.T) {
	dev := Device(t, "go")
	path := File(t, file("'>i2'", "(2, 2)", "\x00\x01\x00\x02\x00\x03\x01\x00"))
	type level int16
	Holds(t, Must(npy.Load[level](dev, path))(t), []level{1, 2, 3, 256}, 2, 2)
	pairs := Must(npy.Load[[2]int16](dev, path))(t)
	Holds(t, pairs, [][2]int16{{1, 2}, {3, 256}}, 2)
	Fails(t, load[[3]int16](dev, path), "does not end in")
	Fails(t, load[string](dev, path), "cannot hold string")
	Fails(t, load[struct{}](dev, path), "holds no values")
	Fails(t, load[int16](nil, path), "device")
	Check(t, npy.Save(path, pairs))
	if got := fmt.Sprint(Must(npy.Stat(path))(t)); got != "{ int16 [2 2]}" {
		t.Errorf("Stat gives %s", got)
	}

	Fails(t, load[[2]uint8](dev, File(t, raw("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 2)}", "1234"))), "Fortran")
	Fails(t, load[num.Float16](dev, File(t, file("'<V2'", "()", "12"))), "void16, not num.Float16")
	Fails(t, load[num.Float8E4M3FN](dev, File(t, file("'<f1'", "()", "1"))), "num.Float8E5M2, not")
	record := File(t, file("[('ab', '|u1'), ('a_b', '|u1')]", "()", "12"))
	Fails(t, load[struct{ AB uint8 }](dev, record), "2 fields of struct{ab uint8; a_b uint8} match")
	Fails(t, load[struct{ C uint8 }](dev, record), "0 fields")
	Fails(t, load[struct{ ab int8 }](dev, record), `field "ab" is uint8, not int8`)
}

func TestViewsAndExpressionsOnEveryDevice(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		path := filepath.Join(t.TempDir(), "x")
		x := array.Arange[int32](dev, 0, 24, 1).Reshape(2, 3, 4)
		for _, view := range []array.Expr[int32]{
			x, x.Index(0, 1), x.Transpose(2, 0, 1).Flip(0), x.Slice(1, 0, 0, 1), x.Index(1, 0).Broadcast(3, 2, 4), array.Add(x, x), array.Sum(x),
		} {
			Check(t, npy.Save(path, view))
			Holds(t, Must(npy.Load[int32](dev, path))(t), Must(view.Read())(t), view.Shape()...)
		}
		fortran := Must(npy.Load[int16](dev, File(t, raw("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2)}", "\x00\x01\x00\x02\x00\x03\x00\x04"))))(t)
		if Holds(t, fortran, []int16{1, 3, 2, 4}, 2, 2); !fortran.Contiguous() {
			t.Error("an array in Fortran order was loaded as a view")
		}
		Check(t, npy.Save(path, array.From(dev, particles())))
		if got := Must(Must(npy.Load[particle](dev, path))(t).Read())(t); !slices.Equal(got, particles()) {
			t.Errorf("got %v, want %v", got, particles())
		}
	})
}

func TestStreamsHoldOneArrayAfterAnother(t *testing.T) {
	dev := Device(t, "go")
	var stream bytes.Buffer
	Check(t, npy.Write(&stream, array.From(dev, []int8{1, 2})))
	Check(t, npy.Write(&stream, array.From(dev, []float64{3})))
	Holds(t, Must(npy.Load[int8](dev, File(t, stream.Bytes())))(t), []int8{1, 2}, 2)
	r := iotest.OneByteReader(&stream)
	Holds(t, Must(npy.Read[int8](dev, r))(t), []int8{1, 2}, 2)
	Holds(t, Must(npy.Read[float64](dev, r))(t), []float64{3}, 1)
	if _, err := npy.Read[int8](dev, r); err != io.EOF { //nolint:errorlint // callers compare it
		t.Errorf("the end of the stream gives %v", err)
	}
}

// A read that waits for its data must not hold up the device, which may be what produces them.
func TestPipeBetweenGoroutinesOnOneDevice(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r, w := io.Pipe()
		x := array.Arange[int32](dev, 0, 4, 1).Reshape(2, 2)
		go func() { w.CloseWithError(npy.Write(w, x.Transpose())) }()
		Holds(t, Must(npy.Read[int32](dev, r))(t), []int32{0, 2, 1, 3}, 2, 2)
		Must(io.ReadAll(r))(t)
	})
}

func TestLargeArraysHaveNoSecondCopy(t *testing.T) {
	const rows, columns, size = 3, 1_000_003, 8 * 3 * 1_000_003 // a row is longer than a piece, and a column shorter
	want := make([]int64, rows*columns)
	for i := range want {
		want[i] = int64(i)
	}
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) {
		path, x := filepath.Join(t.TempDir(), "x"), array.From(b.Dev, want, rows, columns)
		defer x.Free()
		within := func(limit uint64, what string, f func()) {
			if used := Allocated(f); used > limit && !(*core.Device)(b.Dev).Info().Queued { // whose pinned stages, up to 34 MiB, are on Go's heap
				t.Errorf("%s took %d bytes for an array of %d", what, used, size)
			}
		}
		var loaded *array.Array[int64]
		verify := func() { Holds(t, loaded, want, rows, columns); loaded.Free() }
		within(size/4, "saving", func() { Check(t, npy.Save(path, x)) })
		within(size*4/3, "loading", func() { loaded = Must(npy.Load[int64](b.Dev, path))(t) })
		verify()
		data := Must(os.ReadFile(path))(t)
		within(size*4/3, "reading", func() { loaded = Must(npy.Read[int64](b.Dev, bytes.NewReader(data)))(t) })
		verify()
		if !b.Huge {
			return // the rest runs kernels on all of it
		}
		Check(t, npy.Save(path, x.Transpose()))
		data = Must(os.ReadFile(path))(t)
		data = bytes.Replace(data, []byte("False, 'shape': (1000003, 3)"), []byte("True,  'shape': (3, 1000003)"), 1)
		loaded = Must(npy.Load[int64](b.Dev, File(t, data)))(t)
		verify()
	})
}

func TestFailedSaveKeepsTheOldFile(t *testing.T) {
	dev, path := Device(t, "go"), File(t, []byte("old"))
	x, freed := array.From(dev, []int{1, 0}), array.Zeros[int](dev, 0)
	freed.Free()
	for want, bad := range map[string]array.Expr[int]{
		"divide by zero": array.Div(x, x), "freed": freed, "cannot reshape": x.Reshape(3), "nil": nil, "device": array.Scalar(1),
	} {
		Fails(t, npy.Save(path, bad), want)
		Fails(t, npy.SaveCompressed(path, map[string]array.AnyExpr{"a": x, "b": bad}), want)
	}
	_ = dev.Sync()
	if got, files := Must(os.ReadFile(path))(t), Must(os.ReadDir(filepath.Dir(path)))(t); string(got) != "old" || len(files) != 1 {
		t.Errorf("the file holds %q, and its folder %v", got, files)
	}
}

// FuzzRead checks that no input panics, and that what loads can be saved and comes back the same.
func FuzzRead(f *testing.F) {
	for _, c := range badFiles {
		f.Add(c.data[:min(len(c.data), 1000)])
	}
	f.Add(file("'>f4'", "(1, 2)", "12345678"))
	f.Add(raw("{'descr': '|b1', 'fortran_order': True, 'shape': (2, 2)}", "1234"))
	f.Add(file("[(('t', 'n'), '>i2'), ('', '|V1'), ('r\\x65', '<f4')]", "(1,)", "1234567"))
	dev := Device(f, "go")
	f.Fuzz(func(t *testing.T, data []byte) {
		rewrite[float32](t, dev, data)
		rewrite[bool](t, dev, data)
		rewrite[spin](t, dev, data)
	})
}

func rewrite[T any](t *testing.T, dev *gander.Device, data []byte) {
	x, err := npy.Read[T](dev, bytes.NewReader(data))
	if err != nil {
		return
	}
	defer x.Free()
	var first, second bytes.Buffer
	Check(t, npy.Write(&first, x))
	Check(t, npy.Write(&second, Must(npy.Read[T](dev, bytes.NewReader(first.Bytes())))(t)))
	if !bytes.Equal(first.Bytes(), second.Bytes()) {
		t.Errorf("%q came back as %q", &first, &second)
	}
}
