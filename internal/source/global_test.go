package source

import (
	"fmt"
	"go/types"
	"io/fs"
	"runtime/debug"
	"slices"
	"testing"
)

func TestLinkerMaySet(t *testing.T) {
	for setting, want := range map[debug.BuildSetting]bool{
		{Key: "GOOS", Value: "linux"}:                    false,
		{Key: "-ldflags", Value: "-s -X main.other=1"}:   false,
		{Key: "-ldflags", Value: "-X=a.org/p.version=1"}: true,
		{Key: "-ldflags", Value: "@flags.txt"}:           true,
		{Key: "-trimpath", Value: "true"}:                true,
	} {
		b := newBuild("linux", "amd64", &debug.BuildInfo{Settings: []debug.BuildSetting{setting}})
		if got := b.linkerMaySet("version"); got != want {
			t.Errorf("with %v: got %t", setting, got)
		}
	}
}

func TestGlobal(t *testing.T) {
	p := program(map[string]fs.FS{"a.org/p": files(
		"a_test.go", "package p; func init() { table[0] = 3 }",
		"b.go", `package p
			import "time"
			var table = [2]float32{1, 2}
			var zero int
			var a, b = two()
			var c, d int8 = 1, 2
			var _, alias = 0, &table
			var hook = func() { zero++ }
			//go:embed data
			var blob []byte
			var version = "1"
			var linked int
			//go:linkname linked
			func two() (int, bool) { return 1, true }
			func reads() float32 { return table[0] }
			func shadows(table int) int { return table }
			func hidden() { _ = time.Odd{zero: 1} }
			type T struct{ table int }
			func (t T) selects() int { return t.table }
			func (T) writes() { table[1]++ }
			func init() { table[0] = 1 }`,
		"c.go", "package p; func init() {}; func init() { table[0] = 2 }",
	)})
	p.build = &build{tested: "a.org/p"}
	names := func(funcs []*Func) (list []string) {
		for _, f := range funcs {
			list = append(list, f.Name+"@"+p.Fset.Position(f.Lit.Pos()).Filename)
		}
		return list
	}
	const unseen = ", which kernels cannot see"
	for name, want := range map[string]string{
		"table": "func() [2]float32 { return [2]float32{1, 2} } 0 " +
			"[the initialiser of alias@b.go reads@b.go T.writes@b.go init@b.go init@c.go init@a_test.go] [init@b.go init@c.go init@a_test.go]",
		"zero":    "0 [the initialiser of hook@b.go hidden@b.go] []",
		"b":       "func() (int, bool) { return two() } 1 [] []",
		"d":       "func() int8 { return 2 } 0 [] []",
		"blob":    "b.go:10:8: it may get its value from //go:embed" + unseen,
		"version": "b.go:11:8: it may get its value from the linker's -X flag" + unseen,
		"linked":  "b.go:12:8: it may get its value from //go:linkname" + unseen,
	} {
		g, err := p.Global(lookup(t, p, name).(*types.Var))
		got := fmt.Sprint(err)
		if err == nil {
			inits := slices.DeleteFunc(slices.Clone(g.Users), func(f *Func) bool { return f.InitOrder == 0 })
			slices.SortFunc(inits, func(a, b *Func) int { return a.InitOrder - b.InitOrder })
			got = fmt.Sprint(g.Index, names(g.Users), names(inits))
			if g.Init != nil {
				got = fmt.Sprint(typeString(p.Info.TypeOf(g.Init.Lit)), " ", text(g.Init.Lit.Body), " ", got)
				checkBody(t, p, g.Init)
			}
		}
		if got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, want)
		}
	}
}
