package dump

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander/internal/ir"
)

func TestNamesStayInTheFolder(t *testing.T) {
	root := t.TempDir()
	folder := Folder{Dir: filepath.Join(root, "out"), Failed: func(err error) { t.Error(err) }}
	long := strings.Repeat("語", 200)
	for _, name := range []string{"../up", "Vec.Add", "vec.add", "Vec.Add", "", "größe", long} {
		b := ir.NewBuilder(name, [3]int{1, 1, 1})
		b.Exit()
		folder.Kernel(name, "").Stage("lower", b.Finish())
	}
	got, _ := fs.Glob(os.DirFS(root), "*/*/*")
	short := long[:len("語")*longestName]
	want := []string{
		"out/Vec_Add-3.stages/001-lower-Vec_Add.ir", "out/Vec_Add.stages/001-lower-Vec_Add.ir", "out/_.stages/001-lower-_.ir",
		"out/___up.stages/001-lower-___up.ir", "out/größe.stages/001-lower-größe.ir", "out/vec_add-2.stages/001-lower-vec_add.ir",
		"out/" + short + ".stages/001-lower-" + short + ".ir",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestAnEarlierRunsStagesAreRemoved(t *testing.T) {
	dir := t.TempDir()
	b := ir.NewBuilder("k", [3]int{1, 1, 1})
	b.Exit()
	f := b.Finish()
	for _, pass := range []string{"old", "new"} {
		folder := Folder{Dir: dir, Failed: func(err error) { t.Error(err) }}
		folder.Kernel("k", "").Stage(pass, f)
		folder.write("k.stages/notes.ir", nil)
	}
	if got, _ := fs.Glob(os.DirFS(dir), "*/*"); !slices.Equal(got, []string{"k.stages/001-new.ir", "k.stages/notes.ir"}) {
		t.Errorf("got %q", got)
	}
}
