package cl

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"strings"
	"testing"

	"github.com/gander-gpu/gander/internal/headertest"
)

var word = regexp.MustCompile(`NaN|CPU|FP|IL|SVM|[A-Z][a-z]+`)

// A CPU runtime answers only some of the questions, so a wrong number could show on a GPU alone.
func TestAgreesWithHeader(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "constants.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var source strings.Builder
	for node := range ast.Preorder(file) {
		if c, ok := node.(*ast.ValueSpec); ok && c.Type == nil && c.Names[0].IsExported() {
			name := "CL_" + strings.ToUpper(strings.Join(word.FindAllString(c.Names[0].Name, -1), "_"))
			source.WriteString(headertest.Equal(name, types.ExprString(c.Values[0])))
		}
	}
	for status, name := range statusNames {
		source.WriteString(headertest.Equal(name, int32(status)))
	}
	headertest.Compile(t, "#define CL_TARGET_OPENCL_VERSION 300\n#include <CL/cl_ext.h>\n", source.String())
}
