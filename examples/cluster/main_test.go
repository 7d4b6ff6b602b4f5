package main

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander/internal/mpitest"
)

// No number of ranks but 1 divides the rows.
const rows, columns, steps = 67, 45, 60

const asProgram = "GANDER_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	m.Run()
}

// inPlainGo gives the line that the program must print.
func inPlainGo() string {
	heat := make([]float32, rows*columns)
	for i := range heat {
		heat[i] = initial(i/columns, i%columns, columns)
	}
	for range steps {
		was, n := slices.Clone(heat), len(heat)
		for i := range heat {
			if column := i % columns; column > 0 && column < columns-1 {
				heat[i] = relaxed(was[i], was[(i+n-columns)%n], was[(i+columns)%n], was[i-1], was[i+1])
			}
		}
	}
	bytes, _ := binary.Append(nil, binary.LittleEndian, heat)
	return fmt.Sprintf("hottest %v, SHA-256 %x\n", slices.Max(heat), sha256.Sum256(bytes))
}

func TestAlone(t *testing.T) {
	var output strings.Builder
	if err := run(&output, rows, columns, steps); err != nil || !strings.HasSuffix(output.String(), inPlainGo()) {
		t.Errorf("got %v and\n%swant\n%s", err, &output, inPlainGo())
	}
}

func TestSameBitsOnAnyNumberOfRanks(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	mpitest.Each(t, func(t *testing.T, m mpitest.MPI) {
		for _, ranks := range []int{1, 2, 4} {
			output, err := m.Run(t, ranks, []string{asProgram + "=1"},
				program, fmt.Sprint("-rows=", rows), fmt.Sprint("-columns=", columns), fmt.Sprint("-steps=", steps))
			if err != nil || !strings.Contains(output, fmt.Sprintf("rank 0 of %d (", ranks)) || strings.Count(output, inPlainGo()) != 1 {
				t.Errorf("on %d ranks, got %v and\n%swant\n%s", ranks, err, output, inPlainGo())
			}
		}
	})
}
