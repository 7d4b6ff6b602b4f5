package main

import (
	"bytes"
	"os"
	"regexp"
	"testing"
)

// A script checks what the commands print, and this test that the page shows the same.
func TestDebuggingPage(t *testing.T) {
	page, err := os.ReadFile("../../docs/debugging.md")
	if err != nil {
		t.Fatal(err)
	}
	script, err := os.ReadFile("testdata/debugging.txtar")
	if err != nil {
		t.Fatal(err)
	}
	quotes := regexp.MustCompile(`\\Q(.*?)\\E`).FindAllSubmatch(script, -1)
	if len(quotes) == 0 {
		t.Error("the script quotes nothing")
	}
	for _, quote := range quotes {
		if !bytes.Contains(page, quote[1]) {
			t.Errorf("docs/debugging.md lacks %q", quote[1])
		}
	}
}
