package source

import (
	"go/ast"
	"go/build/constraint"
	"go/version"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// build describes how a binary was built, as far as that decides which files went into it.
type build struct {
	tags    map[string]bool
	release string   // as in "go1.26"
	tested  string   // in a test binary, the import path of the package under test
	modules []string // the paths of its modules
	listed  bool     // the go command was given files, not a package

	ldflags      string
	ldflagsKnown bool // a binary need not record them
}

var thisBuild = sync.OnceValue(func() *build {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{GoVersion: runtime.Version()}
	}
	return newBuild(runtime.GOOS, runtime.GOARCH, info)
})

// listedPath is the go command's name for a package made of the files on its command line.
const listedPath = "command-line-arguments"

var (
	unixes  = strings.Fields("aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris")
	systems = append(strings.Fields("js nacl plan9 wasip1 windows zos"), unixes...)
	arches  = strings.Fields(`386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le
		mips64p32 mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm`)
)

func newBuild(goos, goarch string, info *debug.BuildInfo) *build {
	b := &build{tags: map[string]bool{goos: true, goarch: true, runtime.Compiler: true}}
	b.tags["unix"] = slices.Contains(unixes, goos)
	if parent, ok := map[string]string{"android": "linux", "illumos": "solaris", "ios": "darwin"}[goos]; ok {
		b.tags[parent] = true
	}
	for word := range strings.FieldsSeq(info.GoVersion) { // "devel go1.27-abcdef ..." too
		if lang := version.Lang(word); lang != "" {
			b.release = lang
		}
	}
	path, isTest := strings.CutSuffix(info.Path, ".test")
	// The test of a main package has that package's build information. Only there does its code
	// go by its import path, and not by "main".
	if isTest || path != "main" {
		b.tested = path
	}
	b.listed = path == listedPath
	b.modules = []string{"main", listedPath, info.Main.Path}
	for _, m := range info.Deps {
		b.modules = append(b.modules, m.Path)
	}
	b.ldflagsKnown = len(info.Settings) > 0
	for _, s := range info.Settings {
		if s.Key == "-ldflags" {
			b.ldflags = s.Value
		} else if s.Key == "-trimpath" && s.Value == "true" {
			b.ldflagsKnown = false
		}
		for _, tag := range settingTags(s.Key, s.Value, goarch) {
			b.tags[tag] = true
		}
	}
	return b
}

// linkerMaySet reports whether a string variable of the given name may have been set by the flag -X.
func (b *build) linkerMaySet(name string) bool {
	return !b.ldflagsKnown || strings.Contains(b.ldflags, "."+name+"=") || strings.Contains(b.ldflags, "@")
}

// settingTags returns the build tags that one setting of the go command turns on.
func settingTags(key, value, goarch string) []string {
	var tags []string
	words := strings.Split(value, ",")
	switch key {
	case "-tags":
		return words
	case "-race", "-msan", "-asan":
		if value == "true" {
			return []string{key[1:]}
		}
	case "CGO_ENABLED":
		if value == "1" {
			return []string{"cgo"}
		}
	case "GOEXPERIMENT":
		for _, name := range words {
			tags = append(tags, "goexperiment."+name)
		}
	case "GOAMD64", "GOARM64", "GOPPC64", "GORISCV64", "GOARM", "GO386", "GOMIPS", "GOMIPS64":
		for _, level := range impliedLevels(goarch, words[0]) {
			tags = append(tags, goarch+"."+level)
		}
	}
	return tags
}

// impliedLevels returns an architecture level and those below it.
func impliedLevels(goarch, level string) []string {
	if goarch == "riscv64" {
		all := []string{"rva20u64", "rva22u64", "rva23u64"}
		return all[:slices.Index(all, level)+1]
	}
	levels := []string{level}
	stem := strings.TrimRight(level, "0123456789")
	n, err := strconv.Atoi(level[len(stem):])
	if err != nil || goarch == "386" {
		return levels
	}
	for i := range n {
		levels = append(levels, stem+strconv.Itoa(i))
	}
	if stem == "v9." { // Arm v9.n includes v8.n+5
		levels = append(levels, impliedLevels(goarch, "v8."+strconv.Itoa(min(n+5, 9)))...)
	}
	return levels
}

func (b *build) has(tag string) bool {
	if version.Lang(tag) == tag && version.Compare(tag, b.release) <= 0 {
		return true
	}
	return b.tags[tag]
}

// isStandard reports whether an import path has no domain and belongs to none of the binary's modules.
func (b *build) isStandard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return !strings.Contains(first, ".") && !slices.ContainsFunc(b.modules, func(m string) bool {
		return strings.HasPrefix(strings.TrimSuffix(path, "_test")+"/", m+"/")
	})
}

// testOf reports whether the binary holds the test files of a package, and whether the path names
// its external tests.
func (b *build) testOf(path string) (tested, external bool) {
	if b.tested == "" {
		return false, false
	}
	external = path == b.tested+"_test"
	return external || path == b.tested, external
}

// admitsName reports whether a file's name lets it be part of the package with the given path.
func (b *build) admitsName(path, name string) bool {
	stem, isGo := strings.CutSuffix(name, ".go")
	if !isGo || name[0] == '_' || name[0] == '.' {
		return false
	}
	tested, external := b.testOf(path)
	if isTest := strings.HasSuffix(stem, "_test"); isTest && !tested || !isTest && external {
		return false
	}
	stem, _, _ = strings.Cut(stem, ".")
	words := strings.Split(strings.TrimSuffix(stem, "_test"), "_")[1:]
	for _, known := range [][]string{arches, systems} {
		if n := len(words) - 1; n >= 0 && slices.Contains(known, words[n]) {
			if !b.has(words[n]) {
				return false
			}
			words = words[:n]
		}
	}
	return true
}

// admitsClause reports whether a file's package clause lets it be part of the package.
func (b *build) admitsClause(path, name string, f *ast.File) bool {
	_, external := b.testOf(path)
	isExternal := strings.HasSuffix(name, "_test.go") && strings.HasSuffix(f.Name.Name, "_test")
	return isExternal == external && f.Name.Name != "documentation"
}

// satisfies reports whether the build meets the constraints of a file, parsed as far as its imports.
func (b *build) satisfies(f *ast.File) bool {
	if usesCgo(f) && !b.has("cgo") {
		return false
	}
	legacy := true // "// +build" lines count only where there is no "//go:build" line
	for _, group := range f.Comments {
		for _, c := range group.List {
			if c.Pos() > f.Package {
				return legacy
			}
			expr, err := constraint.Parse(c.Text)
			switch {
			case err != nil:
			case constraint.IsGoBuild(c.Text):
				return expr.Eval(b.has)
			case group != f.Doc:
				legacy = legacy && expr.Eval(b.has)
			}
		}
	}
	return legacy
}
