package dump

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/target"
)

// Folder is a directory that receives kernels. It is made when the first file is written.
type Folder struct {
	Dir string
	// Failed hears of each file that could not be made. No such failure stops the compiler.
	Failed func(error)
	// Finished, if set, hears of each variant of a kernel once its files are written.
	Finished func(Report)

	mu    sync.Mutex
	taken map[string]bool // in lower case, as some file systems see names
}

// reserve gives a name for files that no other kernel of this process has.
func (f *Folder) reserve(name string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.taken == nil {
		f.taken = map[string]bool{}
	}
	stem := name
	for n := 2; f.taken[strings.ToLower(stem)]; n++ {
		stem = fmt.Sprintf("%s-%d", name, n)
	}
	f.taken[strings.ToLower(stem)] = true
	return stem
}

func (f *Folder) write(name string, content []byte) {
	path := filepath.Join(f.Dir, name)
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = os.WriteFile(path, content, 0o666)
	}
	if err != nil {
		f.Failed(err)
	}
}

// longestName leaves room for a suffix within the 255 bytes of a file's name, at 4 bytes a letter.
const longestName = 48

// fileName makes of a function's name one that every file system takes as a plain file's.
func fileName(name string) string {
	letters := []rune(name)
	letters = letters[:min(len(letters), longestName)]
	for i, r := range letters {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			letters[i] = '_'
		}
	}
	name = string(letters)
	if name == "" || !filepath.IsLocal(name) { // Windows keeps "aux" and its kin for devices
		name += "_"
	}
	return name
}

// Kernel writes the files of one kernel. A nil Kernel writes nothing.
type Kernel struct {
	folder      *Folder
	name, title string
	stem        string // of the files of the current variant
	stages      int    // written under that stem
	variants    int
}

// Kernel begins a kernel, which its report calls by title.
func (f *Folder) Kernel(name, title string) *Kernel {
	return &Kernel{folder: f, name: f.reserve(fileName(name)), title: title}
}

// Stage writes the result of a pass at once, so that it is there if the next pass fails.
func (k *Kernel) Stage(pass string, f *ir.Func) {
	if k == nil {
		return
	}
	if k.stem == "" {
		k.begin()
	}
	if pass == "lower" { // which runs once for each function
		pass += "-" + fileName(f.Name)
	}
	k.stages++
	k.folder.write(filepath.Join(k.stem+".stages", fmt.Sprintf("%03d-%s.ir", k.stages, pass)), []byte(f.String()))
}

// begin starts a variant, and removes the stages that an earlier run left under its name.
func (k *Kernel) begin() {
	k.stem, k.stages = k.name, 0
	if k.variants++; k.variants > 1 {
		k.stem = fmt.Sprintf("%s.v%d", k.name, k.variants)
	}
	dir := filepath.Join(k.folder.Dir, k.stem+".stages")
	stale, _ := fs.Glob(os.DirFS(dir), "[0-9][0-9][0-9]*-*.ir") // only a bad pattern is an error
	for _, name := range stale {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			k.folder.Failed(err)
		}
	}
}

// Finish writes the variant of a kernel that relies on the given facts, and that t has made code of.
func (k *Kernel) Finish(a *opt.Analysis, facts []bool, final *opt.Kernel, t target.Target, code []byte) {
	if k == nil {
		return
	}
	listing := target.Listing{Files: map[string][]byte{".code": code}}
	if lister, ok := t.(target.Lister); ok {
		var err error
		if listing, err = lister.List(final.Func); err != nil {
			k.folder.Failed(fmt.Errorf("kernel %s: %w", final.Func.Name, err))
		}
	}
	report := newReport(a, facts, final)
	report.stem, report.title, report.target, report.usage = k.stem, k.title, t.Name(), listing.Usage
	for extension, content := range listing.Files {
		k.folder.write(k.stem+extension, content)
	}
	k.folder.write(k.stem+".ir", []byte(final.Func.String()))
	k.folder.write(k.stem+".txt", []byte(report.Summary()+report.CheckList()))
	if k.stem = ""; k.folder.Finished != nil {
		k.folder.Finished(report)
	}
}
