package dist

import (
	"fmt"
	"os"

	"github.com/gander-gpu/gander"
)

// OpenDevice is [gander.Open] with no name, except that the ranks on a machine take its cards in turn: those of
// the kind that $GANDER_DEVICE names, or else NVIDIA's or AMD's. A name with a number is taken as it is.
func (j *Job) OpenDevice() (*gander.Device, error) {
	kinds := []string{"cuda", "hip"}
	if kind := os.Getenv("GANDER_DEVICE"); kind != "" {
		kinds = []string{kind}
	}
	for _, kind := range kinds {
		open := func(card int) (*gander.Device, error) { return gander.Open(fmt.Sprint(kind, ":", card)) }
		// Counting down finds the last card without touching the first, which may admit only one process.
		for last := j.LocalRank(); last > 0; last-- {
			dev, err := open(last)
			if err != nil {
				continue
			}
			if last == j.LocalRank() {
				return dev, nil
			}
			if err := dev.Close(); err != nil {
				return nil, err
			}
			return open(j.LocalRank() % (last + 1))
		}
	}
	return gander.Open("")
}
