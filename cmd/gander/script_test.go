package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var (
	long   = flag.Bool("long", false, "also run the parts of scripts that are marked [long]")
	update = flag.Bool("update", false, "rewrite the files of a script that cmp finds to differ")
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"gander": main}) }

// TestScript runs testdata/*.txtar. A script starts in the module example.com/m, which uses this checkout
// of Gander, in $GANDER, and no network. Beyond those of package testscript it has:
//
//	module DIR PATH   make DIR another such module
//	status N CMD...   run a program that must exit with code N
//	replace FILE A B  replace the first A in a file, which must have one, by B
//	which PROGRAM     set $WHICH to a program's path
//	[long]            true under the flag -long; put "[!long] stop" before what takes seconds
func TestScript(t *testing.T) {
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	text, err := exec.Command("go", "env", "-json", "GOCACHE", "GOFLAGS", "GOMODCACHE", "GOPATH", "GOROOT").Output()
	env := map[string]string{"GANDER": checkout, "GANDER_CACHE": "off", "GOPROXY": "off", "GOTOOLCHAIN": "local", "CGO_ENABLED": os.Getenv("CGO_ENABLED")}
	if err == nil {
		err = json.Unmarshal(text, &env)
	}
	if err != nil {
		t.Fatal("go env:", err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *update,
		Setup: func(e *testscript.Env) error {
			for name, value := range env {
				e.Setenv(name, value)
			}
			if _, err := os.Stat(filepath.Join(e.WorkDir, "go.mod")); err == nil {
				return nil
			}
			return writeModule(e.WorkDir, "example.com/m", checkout)
		},
		Condition: func(name string) (bool, error) {
			if name != "long" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return *long, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"module": func(ts *testscript.TestScript, negated bool, args []string) {
				if negated || len(args) != 2 {
					ts.Fatalf("usage: module DIR PATH")
				}
				ts.Check(writeModule(ts.MkAbs(args[0]), args[1], checkout))
			},
			"status":  status,
			"replace": replace,
			"which": func(ts *testscript.TestScript, _ bool, args []string) {
				path, err := exec.LookPath(args[0])
				ts.Check(err)
				ts.Setenv("WHICH", path)
			},
		},
	})
}

// writeModule makes a module with Gander's own requirements, which are sure to have been downloaded.
func writeModule(dir, path, checkout string) error {
	const gander = "github.com/gander-gpu/gander"
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(checkout, name))
		if err != nil {
			return err
		}
		if name == "go.mod" {
			text = fmt.Appendf(nil, "%s\nrequire %s v0.0.0\n\nreplace %[2]s => %q\n", strings.Replace(string(text), gander, path, 1), gander, checkout)
		}
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func replace(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: replace FILE A B")
	}
	before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
	if !found {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+args[2]+after), 0o666))
}

func status(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N CMD...")
	}
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Check(err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
