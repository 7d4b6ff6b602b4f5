package main

import (
	"embed"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

func saxpy(t kernel.Thread, a float32, x, y []float32) {
	i := t.Index()
	y[i] += a * x[i]
}

func stencil(t kernel.Thread, u, next []float32) {
	y, x := t.Index2()
	rows, columns := t.Size2()
	if x < 1 || y < 1 || x >= columns-1 || y >= rows-1 {
		return
	}
	i := y*columns + x
	next[i] = u[i] + 0.1*(u[i-1]+u[i+1]+u[i-columns]+u[i+columns]-4*u[i])
}

func mandelbrot(t kernel.Thread, scale float32, steps []float32) {
	row, column := t.Index2()
	cr, ci := float32(column)*scale-2, float32(row)*scale-1.5
	var zr, zi float32
	var n int32
	for n < 256 && zr*zr+zi*zi <= 4 {
		zr, zi = zr*zr-zi*zi+cr, 2*zr*zi+ci
		n++
	}
	steps[t.Index()] = float32(n)
}
