package ptx_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/ptx"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

func third(x float32) float32 {
	return x / 3
}

func lined(t kernel.Thread, n int, x, y []float32) {
	var sum float32
	for k := range n {
		sum += x[t.Index()+k*n]
	}
	root := num.Sqrt(sum)
	t.Barrier()
	y[t.Index()] = third(root)
}

func linedCode(t *testing.T) string {
	t.Helper()
	dev, err := gander.Open("recorder")
	if err != nil {
		t.Fatal(err)
	}
	x, y := array.Zeros[float32](dev, 4096), array.Zeros[float32](dev, 64)
	if err := gander.Launch(dev, gander.Range(64).Group(64), lined, 64, x, y); err != nil {
		t.Fatal(err)
	}
	return string(recorded)
}

func TestInstructionsHaveTheirLines(t *testing.T) {
	code := linedCode(t)
	if files := regexp.MustCompile(`\.file .*`).FindAllString(code, -1); len(files) != 1 || !strings.HasSuffix(files[0], `/ptx/lines_test.go"`) {
		t.Fatalf("the files are %q", files)
	}
	text, _ := source.ReadFile("lines_test.go")
	lines := strings.Split(string(text), "\n")
	for op, want := range map[string]string{
		"%tid.x": "func lined(", "ld.global": "sum +=", "add.rn.f32": "sum +=", "bra LOOP": "for k",
		"sqrt.rn": "num.Sqrt", "barrier.sync": "t.Barrier", "div.rn": "x / 3", "st.global": "y[t.Index()] =",
	} {
		before, _, found := strings.Cut(code, op)
		marks := regexp.MustCompile(`\.loc 1 (\d+)`).FindAllStringSubmatch(before, -1)
		if !found || marks == nil {
			t.Fatalf("no %s with a line in\n%s", op, code)
		}
		if line, _ := strconv.Atoi(marks[len(marks)-1][1]); !strings.Contains(lines[line-1], want) {
			t.Errorf("%s is at %q, want %q", op, lines[line-1], want)
		}
	}
}

// oddlyNamed is a kernel in a file whose name tries to be PTX.
func oddlyNamed(t *testing.T) string {
	t.Helper()
	b := ir.NewBuilder("odd", [3]int{1, 1, 1})
	b.Declare(&ir.Pos{Dir: "/é\\", File: "\"\n.visible .entry x(.go", Line: 7})
	b.Exit()
	f := b.Finish()
	f.ArgSize = ir.FirstArg
	code, err := ptx.Target(90).Emit(f)
	if err != nil {
		t.Fatal(err)
	}
	return string(code)
}

func TestFileNamesStayText(t *testing.T) {
	code := oddlyNamed(t)
	if !strings.HasSuffix(code, "\n.file 1 \"/%C3%A9%5C/%22%0A.visible .entry x(.go\"\n") || ptx.EntryName([]byte(code)) != "go_odd" {
		t.Error(code)
	}
}

func TestLinesReachTheMachineCodeAndLeaveItAlone(t *testing.T) {
	ptxas := os.Getenv("GANDER_PTXAS")
	if ptxas == "" {
		t.Skip("GANDER_PTXAS does not name NVIDIA's assembler")
	}
	if path, err := exec.LookPath(ptxas); err == nil {
		ptxas = path
	}
	listing := func(code string, flags ...string) string {
		cubin := filepath.Join(t.TempDir(), "k.cubin")
		assemble := exec.Command(ptxas, "--gpu-name", "sm_90", "--output-file", cubin, "-")
		assemble.Stdin = strings.NewReader(code)
		if log, err := assemble.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, log)
		}
		text, err := exec.Command(filepath.Join(filepath.Dir(ptxas), "nvdisasm"), append(flags, "--print-code", cubin)...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		return string(text)
	}
	for _, code := range []string{linedCode(t), oddlyNamed(t)} {
		if text := listing(code, "--print-line-info"); !strings.Contains(text, `.go", line `) {
			t.Errorf("no lines in\n%s", text)
		}
		bare := regexp.MustCompile(`(?m)^\s*\.(loc|file) .*`).ReplaceAllString(code, "")
		instructions := regexp.MustCompile(`/\*[0-9a-f]{4}\*/.*`)
		with, without := instructions.FindAllString(listing(code), -1), instructions.FindAllString(listing(bare), -1)
		if len(with) == 0 || strings.Join(with, "\n") != strings.Join(without, "\n") {
			t.Errorf("with lines:\n%s\nwithout:\n%s", with, without)
		}
	}
}
