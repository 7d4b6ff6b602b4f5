package main

import (
	"embed"

	"github.com/gander-gpu/gander/internal/source/testdata/report"
)

//go:embed *.go
var files embed.FS

func init() { report.Register(files) }

func kernel(a int) int { return a }

func main() { report.Print(kernel) }
