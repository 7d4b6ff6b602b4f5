package compile

import (
	"fmt"
	"go/types"
	"os"
	"strings"

	"github.com/gander-gpu/gander/internal/dump"
	"github.com/gander-gpu/gander/internal/lower"
	"github.com/gander-gpu/gander/internal/source"
)

// dumps is the folder that $GANDER_DUMP names, or nil.
var dumps = folderAt(os.Getenv("GANDER_DUMP"))

func folderAt(dir string) *dump.Folder {
	if dir == "" {
		return nil
	}
	return &dump.Folder{Dir: dir, Failed: func(err error) { fmt.Fprintln(os.Stderr, "gander: GANDER_DUMP:", err) }}
}

// title tells the instances of a kernel apart, by their types and by the user's functions in them.
func title(kernel source.Ref, funcs []source.Ref) string {
	var args, given []string
	for _, t := range kernel.TypeArgs {
		if t != nil {
			args = append(args, types.TypeString(t, (*types.Package).Name))
		}
	}
	for _, ref := range funcs {
		if ref.Func == nil || !strings.HasPrefix(ref.Func.Pkg.Path(), "github.com/gander-gpu/gander/internal/") {
			given = append(given, lower.RefName(ref))
		}
	}
	text := lower.RefName(kernel)
	if args != nil {
		text += "[" + strings.Join(args, ", ") + "]"
	}
	if given != nil {
		text += " of " + strings.Join(given, ", ")
	}
	return text
}
