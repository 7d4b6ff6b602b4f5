package spirv_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/spirv"
	"github.com/gander-gpu/gander/kernel"
)

func lined(t kernel.Thread, x []float32) {
	v := x[t.Index()]
	for v > 1 {
		v /= 3
	}
	x[t.Index()] = v
}

func TestInstructionsHaveTheirLines(t *testing.T) {
	outcome(without(t, 0), gander.Range(1), lined, []float32{5})
	text := spirv.Text(modules[0])
	if !strings.Contains(text, `/spirv/lines_test.go"`) {
		t.Fatalf("the file is not named in\n%s", text)
	}
	for op, line := range map[string]int{"OpFOrdLessThan": 17, "OpFDiv": 18, "OpStore": 20} {
		before, _, _ := strings.Cut(text, op)
		block := before[strings.LastIndex(before, "OpLabel"):]
		if marks := regexp.MustCompile(`OpLine %\d+ (\d+)`).FindAllStringSubmatch(block, -1); marks == nil || marks[len(marks)-1][1] != fmt.Sprint(line) {
			t.Errorf("%s is not at line %d in\n%s", op, line, text)
		}
	}
}

func TestFileNamesStayText(t *testing.T) {
	b := ir.NewBuilder("odd", [3]int{1, 1, 1})
	b.Declare(&ir.Pos{Dir: "/é\xff", File: "a\x00b.go", Line: 7})
	b.Exit()
	module, err := spirv.Generic.Emit(b.Finish())
	if err != nil || !strings.Contains(spirv.Text(module), `OpString "/é?/a?b.go"`) {
		t.Errorf("%v\n%s", err, spirv.Text(module))
	}
}
