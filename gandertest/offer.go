//go:build !ganderreduce

package gandertest

import (
	"testing"

	"github.com/gander-gpu/gander/internal/trial"
)

// offer hands a case to the command "gander reduce", in a test that it has built.
func offer(testing.TB, *trial.Case) {}
