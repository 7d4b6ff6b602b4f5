package dist

import (
	"fmt"
	"os"
	"strings"

	"github.com/gander-gpu/gander"
)

// OpenDevice is [gander.Open] with no name, except that the ranks on a machine take its cards in turn.
// A $GANDER_DEVICE that has a number, such as "cuda:1", is taken as it is.
func (j *Job) OpenDevice() (*gander.Device, error) {
	first, err := gander.Open("")
	if err != nil || j.LocalRank() == 0 || strings.Contains(os.Getenv("GANDER_DEVICE"), ":") {
		return first, err
	}
	kind, _, _ := strings.Cut(first.Name(), ":")
	if err := first.Close(); err != nil {
		return nil, err
	}
	open := func(card int) (*gander.Device, error) { return gander.Open(fmt.Sprint(kind, ":", card)) }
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
	return gander.Open(kind)
}
