package refusaltest

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	_ "github.com/gander-gpu/gander/internal/interp/interpdevice"
)

//go:embed *.go
var source embed.FS

func init() {
	gander.Register(source)
	if err := os.Setenv("GANDER_CACHE", "off"); err != nil {
		panic(err)
	}
}

// A refusal is a kernel that takes a slice of ints, and the error of launching it. In the text,
// «code» stands for the file, line and column at which that code is found among the kernels, with a ^
// in it to mark a later column, and ‹code› for the file and line.
type refusal struct {
	kernel any
	text   string
}

var placeholder = regexp.MustCompile(`«.*?»|‹.*?›`)

func expand(t *testing.T, text string) string {
	t.Helper()
	names, _ := fs.Glob(source, "*_kernels_test.go")
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		code := strings.Trim(match, "«»‹›")
		skip := max(strings.Index(code, "^"), 0)
		code = strings.Replace(code, "^", "", 1)
		var places []string
		for _, name := range names {
			file, _ := source.ReadFile(name)
			for i, line := range strings.Split(string(file), "\n") {
				if column := strings.Index(line, code); column >= 0 && strings.HasPrefix(match, "«") {
					places = append(places, fmt.Sprintf("%s:%d:%d", name, i+1, column+skip+1))
				} else if column >= 0 {
					places = append(places, fmt.Sprintf("%s:%d", name, i+1))
				}
			}
		}
		if len(places) != 1 {
			t.Fatalf("%s must be in one place, and is at %v", match, places)
		}
		return places[0]
	})
}

// refused has the text of each error that launchEverywhere has met.
var refused = map[string]bool{}

// launchEverywhere launches a kernel of one item on each device, and shows the outcome to check.
func launchEverywhere(t testing.TB, kernel any, check func(device string, x *array.Array[int], err error)) {
	t.Helper()
	for _, name := range []string{"go", "interp"} {
		dev, err := gander.Open(name)
		if err != nil {
			t.Fatal(err)
		}
		x := array.From(dev, []int{1, 2, 3})
		err = gander.Launch(dev, gander.Range(1), kernel, x) //gander:novet as the error is wanted
		if check(name, x, err); err != nil {
			refused[err.Error()] = true
		}
		if err := dev.Close(); err != nil {
			t.Fatal(err)
		}
	}
}

func checkRefusals(t *testing.T, refusals []refusal) {
	t.Helper()
	for _, r := range refusals {
		want := expand(t, r.text)
		launchEverywhere(t, r.kernel, func(device string, _ *array.Array[int], err error) {
			if _, ok := errors.AsType[*gander.CompileError](err); !ok || err.Error() != want {
				t.Errorf("on %s:\n got %v\nwant %s", device, err, want)
			}
		})
	}
}
