package main

import (
	"embed"

	"github.com/gander-gpu/gander/internal/source/testdata/report"
)

//go:embed main.go
var files embed.FS

//go:embed *.go
var unregistered embed.FS

func init() { report.Register(files) }

func kernel(a, b int) int { return min(a, b) }

func main() { report.Print(kernel) }
