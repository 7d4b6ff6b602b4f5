package bundle

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"
)

func TestOnlyTheBuiltSourceIsAccepted(t *testing.T) {
	const path, text, edited = "a.org/lib/p", "package p\n", "package p // edited\n"
	var (
		published = &debug.Module{Path: "a.org/lib", Version: "v1.0.0", Sum: "h1:a"}
		vendored  = &debug.Module{Path: "a.org/lib", Version: "v1.0.0"}
		newer     = &debug.Module{Path: "a.org/lib", Version: "v1.1.0", Sum: "h1:b"}
		retagged  = &debug.Module{Path: "a.org/lib", Version: "v1.0.0", Sum: "h1:c"}
		forked    = &debug.Module{Path: "a.org/lib", Version: "v1.0.0", Replace: &debug.Module{Path: "b.org/lib", Version: "v1.0.0", Sum: "h1:d"}}
		local     = &debug.Module{Path: "a.org/lib", Version: "v1.0.0", Replace: &debug.Module{Path: "./lib", Version: "(devel)"}}
		unrelated = &debug.Module{Path: "a.org/li", Version: "v1.0.0", Sum: "h1:a"}
	)
	for name, c := range map[string]struct {
		bundled, built *debug.Module
		disk           map[string]string // the module around the working directory, if there is one
		want           string
	}{
		"published":         {published, published, nil, ""},
		"upgraded":          {published, newer, nil, "built with a.org/lib v1.1.0"},
		"retagged":          {published, retagged, nil, "another checksum"},
		"forked":            {published, forked, nil, "built with b.org/lib v1.0.0"},
		"replaced":          {published, local, nil, "built with a local copy"},
		"unrecorded":        {published, unrelated, nil, "does not record its module"},
		"vendored":          {published, vendored, map[string]string{"vendor/a.org/lib/p/p.go": text}, ""},
		"vendored, shipped": {published, vendored, nil, ""},
		"vendored, edited":  {published, vendored, map[string]string{"vendor/a.org/lib/p/p.go": edited}, "has changed"},
		"unvendored":        {vendored, published, nil, "of a vendored copy"},
		"local":             {local, local, map[string]string{"lib/p/p.go": "package p\r\n", "lib/p/p_test.go": text, "lib/p/gen.go": "//go:build ignore\n\npackage main"}, ""},
		"local, edited":     {local, local, map[string]string{"lib/p/p.go": edited}, "has changed"},
		"local, added to":   {local, local, map[string]string{"lib/p/p.go": text, "lib/p/q.go": text}, "has changed"},
		"local, shipped":    {local, local, nil, "source is not at hand"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if c.disk != nil {
				c.disk["go.mod"] = "module example.com/m\n"
			}
			for name, text := range c.disk {
				if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
					t.Fatal(err)
				}
			}
			p := Package{Path: path, Module: ModuleOf(c.bundled, false), Dir: "lib/p", Hash: Hash(map[string][]byte{"p.go": []byte(text)})}
			built, err := p.builtIn(&debug.BuildInfo{Main: debug.Module{Path: "example.com/m"}, Deps: []*debug.Module{c.built}})
			if err == nil {
				err = p.verify(fstest.MapFS{p.Folder() + "/p.go": {Data: []byte(text)}}, built, "example.com/m", "example.com/m")
			}
			if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}
