// Package importtest serves the tests of what packages import.
package importtest

import (
	"errors"
	"os/exec"
	"testing"
)

// List gives the output of "go list". It skips a test that was built elsewhere, and runs where there is no Go.
func List(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	if errors.Is(err, exec.ErrNotFound) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}
