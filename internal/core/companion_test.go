package core

import (
	"errors"
	"io"
	"testing"
)

type closeCounter struct{ closed int }

func (c *closeCounter) Close() error {
	c.closed++
	return nil
}

func TestCompanionOpensOnceAndClosesWithTheDevice(t *testing.T) {
	d, err := Open("go")
	if err != nil {
		t.Fatal(err)
	}
	state, absent, opened := new(closeCounter), errors.New("absent"), 0
	for range 2 {
		for name, want := range map[string]error{"present": nil, "absent": absent} {
			got, err := d.Companion(name, func() (io.Closer, error) {
				opened++
				return state, want
			})
			if !errors.Is(err, want) || got != state {
				t.Errorf("%s: got %v, %v", name, got, err)
			}
		}
	}
	if err := d.Close(); err != nil || opened != 2 || state.closed != 1 {
		t.Errorf("opened %d times and closed %d, with the error %v; want 2 and 1", opened, state.closed, err)
	}
}
