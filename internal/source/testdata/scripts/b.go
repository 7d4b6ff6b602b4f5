//go:build ignore

package main

import (
	"embed"

	"github.com/gander-gpu/gander/internal/source/testdata/report"
)

//go:embed *.go
var files embed.FS

func init() { report.Register(files) }

func kernel(b int) int { return b }

func main() { report.Print(kernel) }
