package std

// Each stand-in registers its source when it is linked in.
import (
	_ "github.com/gander-gpu/gander/internal/std/bits"
	_ "github.com/gander-gpu/gander/internal/std/cmp"
	_ "github.com/gander-gpu/gander/internal/std/cmplx"
	_ "github.com/gander-gpu/gander/internal/std/iter"
	_ "github.com/gander-gpu/gander/internal/std/math"
	_ "github.com/gander-gpu/gander/internal/std/slices"
)
