package ptx

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target"
)

// usage matches what ptxas --verbose says of a kernel.
var usage = regexp.MustCompile(`(?s)(\d+) bytes stack frame, (\d+) bytes spill stores.*?Used (\d+) registers`)

// List gives the PTX of a kernel, with its cubin if ptxas is on the PATH, and its SASS if nvdisasm is too.
func (t Target) List(kernel *ir.Func) (target.Listing, error) {
	text, err := t.Emit(kernel)
	if err != nil {
		return target.Listing{}, err
	}
	l := target.Listing{Files: map[string][]byte{".ptx": text}}
	dir, err := os.MkdirTemp("", "gander-")
	if err != nil {
		return l, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // A leftover temporary folder does no harm.

	cubin := filepath.Join(dir, "kernel.cubin")
	ptxas := exec.Command("ptxas", "--verbose", "--generate-line-info", "--gpu-name", t.Name(), "--output-file", cubin, "-")
	ptxas.Stdin = bytes.NewReader(text)
	log, err := ptxas.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		l.Usage = "no cubin and no count of registers or spills, as ptxas is not on the PATH"
		return l, nil
	} else if err != nil {
		return l, fmt.Errorf("ptxas: %w\n%s", err, bytes.TrimSpace(log))
	}
	l.Usage = "ptxas gave no count of registers"
	if m := usage.FindSubmatch(log); m != nil {
		l.Usage = fmt.Sprintf("%s registers, %s bytes of spills, %s bytes of stack", m[3], m[2], m[1])
	}
	if l.Files[".cubin"], err = os.ReadFile(cubin); err != nil {
		return l, err
	}
	switch sass, err := exec.Command("nvdisasm", "--print-code", "--print-line-info", cubin).Output(); {
	case err == nil:
		l.Files[".sass"] = sass
	case !errors.Is(err, exec.ErrNotFound):
		return l, fmt.Errorf("nvdisasm: %w", err)
	}
	return l, nil
}
