package main

import (
	"embed"

	"github.com/gander-gpu/gander/internal/source/testdata/report"
)

//go:embed *.go
var files embed.FS

func init() { report.Register(files) }

func kernel() int { return min(level, 2) }

func main() { report.Print(kernel) }
