package registry

import (
	"slices"
	"strings"
)

// library lists the folders of the code that Gander itself adds to kernels.
var library = []string{"kernel/", "num/", "array/", "random/", "images/", "nn/", "linalg/", "internal/fuse/", "internal/order/", "internal/lookback/", "internal/fold/", "internal/ceil/", "internal/intrinsic/", "internal/elementary/", "internal/simt/", "internal/launches/apply/"}

// IsLibrary reports whether a file, named from the root of Gander's module, holds such code.
// A message points past it, to the user's call.
func IsLibrary(file string) bool {
	return !strings.HasSuffix(file, "_test.go") &&
		slices.ContainsFunc(library, func(dir string) bool { return strings.HasPrefix(file, dir) })
}
