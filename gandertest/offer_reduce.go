//go:build ganderreduce

package gandertest

import (
	"testing"

	"github.com/gander-gpu/gander/internal/reduce/worker"
	"github.com/gander-gpu/gander/internal/trial"
)

func offer(t testing.TB, c *trial.Case) { worker.Offer(t.Name(), c) }
