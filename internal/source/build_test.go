package source

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

func TestFileSelection(t *testing.T) {
	linux := newBuild("linux", "amd64", &debug.BuildInfo{
		GoVersion: "go1.26.3 X:fieldtrack", Path: "a.org/p.test",
		Settings: []debug.BuildSetting{
			{Key: "-tags", Value: "red,blue"}, {Key: "-race", Value: "true"}, {Key: "GOAMD64", Value: "v3"},
			{Key: "CGO_ENABLED", Value: "0"}, {Key: "GOEXPERIMENT", Value: "fieldtrack"},
		},
	})
	ios := newBuild("ios", "arm64", &debug.BuildInfo{
		GoVersion: "devel go1.27-0123abc Mon", Path: "a.org/command",
		Settings: []debug.BuildSetting{{Key: "GOARM64", Value: "v9.1,lse"}, {Key: "CGO_ENABLED", Value: "1"}},
	})
	const p, clause = "a.org/p", "package p"
	when := func(expr string) string { return "//go:build " + expr + "\n\npackage p" }
	for _, test := range []struct {
		path, name, text string
		linux, ios       bool
	}{
		{p, "a.go", clause, true, true},
		{p, "a.txt", clause, false, false},
		{p, "_a.go", clause, false, false},
		{p, "windows.go", clause, true, true},
		{p, "a_linux.go", clause, true, false},
		{p, "a_darwin.go", clause, false, true},
		{p, "a_arm64.pb.go", clause, false, true},
		{p, "a_linux_arm64.go", clause, false, false},
		{p, "a_arm64_linux.go", clause, true, false},
		{p, "a_unix.go", clause, true, true},
		{p, "a_test.go", clause, true, false},
		{p, "a_windows_test.go", clause, false, false},
		{p, "a_test.go", "package p_test", false, false},
		{p + "_test", "a_test.go", "package p_test", true, false},
		{p + "_test", "a_test.go", clause, false, false},
		{"a.org/dependency", "a_test.go", clause, false, false},
		{p, "a.go", when("ignore"), false, false},
		{p, "a.go", when("red && blue && !green && race && goexperiment.fieldtrack"), true, false},
		{p, "a.go", when("unix && gc && go1.26 && go1.1"), true, true},
		{p, "a.go", when("go1.27"), false, true},
		{p, "a.go", when("amd64.v2 && amd64.v3 && !amd64.v4"), true, false},
		{p, "a.go", when("arm64.v8.6 && !arm64.v8.7 && arm64.v9.0"), false, true},
		{p, "a.go", when("cgo"), false, true},
		{p, "a.go", "package p; import \"C\"", false, true},
		{p, "a.go", "// +build linux\n\npackage p", true, false},
		{p, "a.go", "package p\n//go:build ignore\nimport \"a\"", true, true},
	} {
		for b, want := range map[*build]bool{linux: test.linux, ios: test.ios} {
			prog := New(func() map[string]fs.FS { return map[string]fs.FS{test.path: files(test.name, test.text)} })
			prog.build = b
			if _, err := prog.Import(test.path); (err == nil) != want {
				t.Errorf("%s/%s, %q, on Linux=%v: got %v, want built=%v", test.path, test.name, test.text, b == linux, err, want)
			}
		}
	}
}

func TestListedFiles(t *testing.T) {
	for _, test := range []struct{ others, want string }{
		{"func main() {}; func min() {}", "a.go"},
		{"const size = 4", "a.go b.go"},
		{"type float32 = float64", "cannot tell whether b.go is part of this program"},
		{"func init() {}", "cannot tell whether b.go is part of this program"},
	} {
		p := program(map[string]fs.FS{"main": files("a.go", "package main; func main() {}", "b.go", "package main;"+test.others)})
		k := p.open("main")
		if err := p.parse(k); err != nil {
			t.Fatal(err)
		}
		var got []string
		if err := p.dropUnlisted(k, map[string]bool{"a.go": true}); err != nil {
			got = strings.Split(err.Reason, ";")[:1]
		} else {
			for _, f := range k.files {
				got = append(got, f.name)
			}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, want %q", test.others, got, test.want)
		}
	}
}

// Gander's own packages are trusted to register all their files.
func TestOwnPackagesAreComplete(t *testing.T) {
	checked := 0
	err := filepath.WalkDir("../..", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "source.go" {
			return err
		}
		f, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			return err
		}
		var patterns []string
		for _, group := range f.Comments {
			patterns = append(patterns, slices.Concat(directives(group, "embed")...)...)
		}
		if patterns == nil {
			return nil
		}
		checked++
		siblings, err := filepath.Glob(filepath.Join(filepath.Dir(name), "*.go"))
		for _, sibling := range siblings {
			if !strings.HasSuffix(sibling, "_test.go") && !Embeds(patterns, filepath.Base(sibling)) {
				t.Errorf("%s does not embed %s", name, sibling)
			}
		}
		return err
	})
	if err != nil || checked == 0 {
		t.Errorf("checked %d packages: %v", checked, err)
	}
}

func goCommand(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func TestPrograms(t *testing.T) {
	if testing.Short() {
		t.Skip("links several programs")
	}
	for command, want := range map[string]string{
		"run ./testdata/program":               "kernel; builtin min; const main.level untyped int\n",
		"run -tags special ./testdata/program": "kernel; func main.min(a int, b int) int; var main.level int\n",
		"test -vet=off -v ./testdata/program":  "kernel; builtin min; const main.level untyped int\n",
		"run ./testdata/partial":               incomplete("main"),
		"run testdata/scripts/b.go":            "kernel; var b int\n",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			if got := goCommand(t, strings.Fields(command)...); !strings.HasPrefix(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

// Flags change the names, files and lines that the runtime reports.
func TestBuildModes(t *testing.T) {
	if os.Getenv("CI") != "true" {
		t.Skip("rebuilds the standard library; set CI=true")
	}
	for _, flags := range [][]string{
		{"-trimpath", "-ldflags=-s -w"},
		{"-gcflags=all=-N -l"},
		{"-coverpkg=.,./testdata/cases,./testdata/lib.v2,./testdata/stranger,../registry"},
		{"-trimpath", "-coverpkg=.,./testdata/cases,./testdata/lib.v2,./testdata/stranger,../registry"},
	} {
		t.Run(strings.Join(flags, " "), func(t *testing.T) {
			goCommand(t, slices.Concat([]string{"test", "-vet=off", "-run=Find|TypeOf|Caller"}, flags, []string{".", "../registry"})...)
		})
	}
}
