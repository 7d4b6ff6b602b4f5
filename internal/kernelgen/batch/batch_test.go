package batch

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gander-gpu/gander/internal/device/cpu/cpusets"
)

// quickDevices are the devices that need no GPU, besides the reference.
var quickDevices = append([]string{"interp"}, cpusets.Available()...)

func TestQuickBatch(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	const n = 60
	program := filepath.Join(t.TempDir(), "kernels.exe")
	if err := Build(program, Generate(0, n)); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(program, quickDevices...).CombinedOutput()
	if err != nil || !strings.HasPrefix(string(out), fmt.Sprintf("0 of %d kernels failed", n)) {
		t.Errorf("%v\n%sTo shrink kernel k17: go run ./internal/cmd/fuzz -seed 17 -shrink DEVICE", err, out)
	}
}
