package compile

import (
	"fmt"
	"os"

	"github.com/gander-gpu/gander/internal/dump"
)

// dumps is the folder that $GANDER_DUMP names, or nil.
var dumps = folderAt(os.Getenv("GANDER_DUMP"))

func folderAt(dir string) *dump.Folder {
	if dir == "" {
		return nil
	}
	return &dump.Folder{Dir: dir, Failed: func(err error) { fmt.Fprintln(os.Stderr, "gander: GANDER_DUMP:", err) }}
}
