package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFilesAreCurrent(t *testing.T) {
	for _, f := range formats {
		want, err := f.source()
		if err != nil {
			t.Fatal(err)
		}
		got, err := os.ReadFile(filepath.Join("..", "..", f.file()))
		if err != nil || string(got) != want {
			t.Errorf("%s differs from the template (error: %v); run go generate in num", f.file(), err)
		}
	}
}
