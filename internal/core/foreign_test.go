package core

import (
	"strings"
	"testing"
)

func TestForeignLaunchOfTooManyGroups(t *testing.T) {
	d, err := Open("go")
	if err != nil {
		t.Fatal(err)
	}
	entry := &Entry{dev: d.processor, kernel: &variant{name: "k"}}
	err = d.LaunchEntry(entry, Range([]int{1<<32 + 1}).Group([]int{1}), 0, nil, nil)
	if err == nil || !strings.Contains(err.Error(), "4294967297 groups") {
		t.Errorf("got the error %v", err)
	}
	if err := d.Close(); err != nil {
		t.Error(err)
	}
}
