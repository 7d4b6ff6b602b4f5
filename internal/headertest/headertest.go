// Package headertest has the C compiler compare what a package assumes of a library with that library's
// header. The compiler finds headers by its own search, to which $C_INCLUDE_PATH adds.
package headertest

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Lacking ends a test that needs what only CI must have.
func Lacking(t *testing.T, err error) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(err)
	}
	t.Skip(err)
}

// Compile fails the test unless source compiles after the includes, with no warning.
func Compile(t *testing.T, includes, source string) {
	t.Helper()
	if err := compile(includes); err != nil {
		Lacking(t, err)
	}
	if err := compile(includes + source); err != nil {
		t.Error(err)
	}
}

func compile(source string) error {
	cmd := exec.Command("cc", "-fsyntax-only", "-Werror", "-Wconversion", "-Wno-deprecated-declarations", "-x", "c", "-")
	cmd.Stdin = strings.NewReader(source)
	if log, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, log)
	}
	return nil
}

// Equal gives source that compiles only if a constant expression has a value.
func Equal(expression string, value any) string {
	return fmt.Sprintf("_Static_assert((%s) == (%v), %[1]q);\n", expression, value)
}

// Typed gives source that compiles only if a pointer to a function has a type.
func Typed(function, pointer string) string {
	return Equal(fmt.Sprintf("_Generic(&%s, %s: 1, default: 0)", function, pointer), 1)
}
