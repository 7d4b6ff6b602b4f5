package npy_test

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	. "github.com/gander-gpu/gander/internal/filetest"
	"github.com/gander-gpu/gander/npy"
)

// zipOf makes an archive in which each name has the same content. Lie may change what is said of that.
func zipOf(t testing.TB, content []byte, method uint16, lie func(*zip.FileHeader), names ...string) []byte {
	stored := bytes.NewBuffer(content)
	if method == zip.Deflate {
		stored = new(bytes.Buffer)
		w := Must(flate.NewWriter(stored, flate.BestSpeed))(t)
		Must(w.Write(content))(t)
		Check(t, w.Close())
	}
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range names {
		h := &zip.FileHeader{
			Name: name, Method: method, CRC32: crc32.ChecksumIEEE(content),
			CompressedSize64: uint64(stored.Len()), UncompressedSize64: uint64(len(content)),
		}
		lie(h)
		Must(Must(w.CreateRaw(h))(t).Write(stored.Bytes()))(t)
	}
	Check(t, w.Close())
	return out.Bytes()
}

func honest(*zip.FileHeader) {}

func loadX(dev *gander.Device, path string) error {
	a, err := npy.OpenArchive(path)
	if err != nil {
		return err
	}
	defer func() { _ = a.Close() }()
	_, _ = a.List()
	x, err := npy.LoadMember[uint8](dev, a, "x")
	x.Free()
	return err
}

type badArchive struct {
	data []byte
	want string
}

func badArchives(t testing.TB) []badArchive {
	small, huge := file("'|u1'", "(2,)", "12"), file("'|u1'", "(8000000000,)", string(make([]byte, 100_000)))
	inflate := func(h *zip.FileHeader) { h.UncompressedSize64 = 1 << 40 }
	good := zipOf(t, small, zip.Deflate, honest, "x.npy")
	return []badArchive{
		{small, "use npy.Load"},
		{good[:len(good)-30], "cut off"},
		{zipOf(t, small, zip.Store, honest, "x.npy", "x.npy"), `two members are named "x"`},
		{zipOf(t, small, zip.Store, honest, "x.npy", "x"), `two members are named "x"`},
		{zipOf(t, small, zip.Store, honest, "y.npy", "z.npy"), `the file has "y" "z"`},
		{zipOf(t, []byte("some text"), zip.Store, honest, "x"), "not a .npy file"},
		{zipOf(t, small, zip.Store, func(h *zip.FileHeader) { h.CRC32++ }, "x.npy"), "checksum"},
		{zipOf(t, small, zip.Deflate, func(h *zip.FileHeader) { h.CRC32++ }, "x.npy"), "checksum"},
		{zipOf(t, small, zip.Deflate, func(h *zip.FileHeader) { h.UncompressedSize64-- }, "x.npy"), "damaged"},
		{zipOf(t, small, zip.Deflate, inflate, "x.npy"), "damaged"},
		{zipOf(t, small, zip.Store, func(h *zip.FileHeader) { h.Flags |= 1 }, "x.npy"), "encrypted"},
		{zipOf(t, small, 12, honest, "x.npy"), "method 12"},
		{zipOf(t, huge, zip.Deflate, honest, "x.npy"), "promises 8000000000 bytes"},
		{zipOf(t, huge, zip.Deflate, inflate, "x.npy"), "promises 8000000000 bytes"},
		{zipOf(t, huge, zip.Store, func(h *zip.FileHeader) { h.CompressedSize64, h.UncompressedSize64 = 1<<40, 1<<40 }, "x.npy"), "promises 8000000000 bytes"},
	}
}

func TestBadArchivesCostLittleAndSayWhy(t *testing.T) {
	dev := Device(t, "go")
	for _, c := range badArchives(t) {
		path := File(t, c.data)
		if used := Allocated(func() { Fails(t, loadX(dev, path), c.want) }); used > 6<<20 {
			t.Errorf("%s: took %d bytes", c.want, used)
		}
	}
	_, err := npy.LoadMember[uint8](dev, nil, "x")
	Fails(t, err, "nil")
	Fails(t, loadX(dev, t.TempDir()), "folder")
}

func TestNamesOfMembers(t *testing.T) {
	dev := Device(t, "go")
	t.Setenv("GODEBUG", "zipinsecurepath=0")
	a := open(t, File(t, zipOf(t, file("'|u1'", "()", "\x07"), zip.Store, honest, "../../x.npy", "/etc/y.npy")))
	Holds(t, Must(npy.LoadMember[uint8](dev, a, "../../x"))(t), []uint8{7})
	if others := Must(open(t, File(t, zipOf(t, []byte("text"), zip.Store, honest, "README", "__MACOSX/._x.npy"))).List())(t); len(others) != 0 {
		t.Errorf("files that are no arrays are listed: %v", others)
	}

	path, x := filepath.Join(t.TempDir(), "x.npz"), array.Zeros[bool](dev)
	for _, name := range []string{"../x", "/x", `a\b`, "C:x", "a\x00", "\xff"} {
		Fails(t, npy.SaveArchive(path, map[string]array.AnyExpr{name: x}), "cannot name a member")
	}
	Check(t, npy.SaveArchive(path, map[string]array.AnyExpr{"layer/größe:0": x, "x": x, "x.npy": x}))
	if got, want := fmt.Sprint(Must(open(t, path).List())(t)), "[{layer/größe:0 bool []} {x bool []} {x.npy bool []}]"; got != want {
		t.Errorf("the archive lists %s, want %s", got, want)
	}
}

func TestArchiveOfMoreThan4GiB(t *testing.T) {
	if os.Getenv("GANDER_TEST_LARGE_FILES") == "" {
		t.Skip("set GANDER_TEST_LARGE_FILES=1 to write 4 GiB to the temporary folder")
	}
	const rows = 1<<12 + 1
	dev, path := Device(t, ""), filepath.Join(t.TempDir(), "large.npz")
	row := array.Arange[int32](dev, 0, 1<<18, 1)
	Check(t, npy.SaveArchive(path, map[string]array.AnyExpr{"a": row.Broadcast(rows, 1<<18), "b": row}))
	a := open(t, path)
	for name, last := range map[string][]int{"a": {rows - 1, 1<<18 - 1}, "b": {1<<18 - 1}} {
		if got := Must(Must(npy.LoadMember[int32](dev, a, name))(t).At(last...))(t); got != 1<<18-1 {
			t.Errorf("%s ends in %d", name, got)
		}
	}
	Python(t, "-c", "import numpy, sys; z = numpy.load(sys.argv[1]); assert (z['a'][-1] == z['b']).all()", path)
}

// FuzzArchive checks that no archive panics, or takes memory that its bytes could not fill.
func FuzzArchive(f *testing.F) {
	for _, c := range badArchives(f) {
		f.Add(c.data[:min(len(c.data), 1000)])
	}
	f.Add(zipOf(f, file("'|u1'", "(2,)", "12"), zip.Deflate, honest, "x.npy", "y.npy"))
	dev := Device(f, "go")
	path, rewrite := Rewriter(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		rewrite(t, data)
		if used := Allocated(func() { _ = loadX(dev, path) }); used > 32<<20+40_000*uint64(len(data)) {
			t.Errorf("%d bytes took %d of memory", len(data), used)
		}
	})
}
