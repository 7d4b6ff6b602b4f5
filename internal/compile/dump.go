package compile

import (
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
)

var (
	dumpDir = os.Getenv("GANDER_DUMP")
	dumps   atomic.Int64
)

// dump writes one stage of a kernel to a numbered file, if the user has asked for that.
func dump(kernel, stage string, content []byte) {
	if dumpDir == "" {
		return
	}
	err := os.MkdirAll(dumpDir, 0o777)
	if err == nil {
		err = os.WriteFile(filepath.Join(dumpDir, fmt.Sprintf("%04d-%s.%s", dumps.Add(1), kernel, stage)), content, 0o666)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "gander: GANDER_DUMP:", err)
	}
}
