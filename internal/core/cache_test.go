package core

import (
	"fmt"
	"runtime"
	"testing"
	"time"
)

func TestProgramsAreBounded(t *testing.T) {
	var c kernelCache
	c.init()
	hot, cold := c.program([]byte("hot")), c.program([]byte("cold"))
	for i := range 5 * generation {
		if c.program(fmt.Append(nil, i)); i%(generation/2) == 0 && c.program([]byte("hot")) != hot {
			t.Fatal("a program in use was dropped")
		}
	}
	if n := len(c.young) + len(c.old); n > 2*generation || c.program([]byte("cold")) == cold {
		t.Errorf("the cache holds %d programs, or one that has long been unused", n)
	}
}

func TestDroppedCodeIsReleasedOnce(t *testing.T) {
	_, dev := newCard(t)
	released, kept := make(chan string, 4), new(variant)
	releaseWith(dev.processor, new(variant), func() { released <- "dropped" })
	releaseWith(dev.processor, kept, func() { released <- "kept" })
	for len(released) == 0 {
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
	if err := dev.Close(); err != nil || len(released) != 2 || <-released != "dropped" || <-released != "kept" {
		t.Errorf("the code was not released as it was dropped, and the rest at Close: %v", err)
	}
	runtime.KeepAlive(kept)
}
