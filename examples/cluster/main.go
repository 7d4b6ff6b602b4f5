// Cluster lets heat spread through the wall of a pipe, whose rows are shared among the ranks of a job.
// The result has the same bits on any number of ranks, and on any device.
//
//	go build ./examples/cluster && mpiexec -n 4 ./cluster
package main

import (
	"crypto/sha256"
	"embed"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/dist"
	"github.com/gander-gpu/gander/kernel"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// initial is a pattern of hot patches. The pipe's two ends, its first and last column, stay cold.
func initial(row, column, columns int) float32 {
	if column == 0 || column == columns-1 || (row/7+column/11)%3 != 0 {
		return 0
	}
	return 100 + float32(row%13)
}

// A rank's part has one ghost row above its own rows, and one below.
func begin(t kernel.Thread, heat []float32, firstRow, columns int) {
	row, column := t.Index2()
	heat[(row+1)*columns+column] = initial(firstRow+row, column, columns)
}

func relaxed(centre, up, down, left, right float32) float32 {
	return centre + float32(0.2*(up+down+left+right-float32(4*centre)))
}

func diffuse(t kernel.Thread, next, heat []float32, columns int) {
	row, column := t.Index2()
	i := (row+1)*columns + column + 1
	next[i] = relaxed(heat[i], heat[i-columns], heat[i+columns], heat[i-1], heat[i+1])
}

// simulate gives this rank's rows after some steps, and the time that a step took, apart from the first.
func simulate(job *dist.Job, dev *gander.Device, rows, columns, steps int) (*array.Array[float32], time.Duration, error) {
	first, end := job.Share(rows, job.Rank())
	own := end - first
	heat, next := array.Zeros[float32](dev, own+2, columns), array.Zeros[float32](dev, own+2, columns)
	if err := gander.Launch(dev, gander.Range(own, columns), begin, heat, first, columns); err != nil {
		return nil, 0, err
	}
	above, below := job.Neighbours(true)
	start := time.Now()
	for step := range steps {
		if err := dist.Halo(job, heat, 0, 1, above, below); err != nil {
			return nil, 0, err
		}
		if err := gander.Launch(dev, gander.Range(own, columns-2), diffuse, next, heat, columns); err != nil {
			return nil, 0, err
		}
		if heat, next = next, heat; step == 0 { // it compiles, and connects
			if err := dev.Sync(); err != nil {
				return nil, 0, err
			}
			start = time.Now()
		}
	}
	err := dev.Sync()
	return heat.Slice(0, 1, own+1, 1), time.Since(start) / time.Duration(max(steps-1, 1)), err
}

// fingerprint has rank 0 hash the rows of all ranks.
func fingerprint(job *dist.Job, part *array.Array[float32], rows int) ([]byte, error) {
	if job.Rank() != 0 {
		return nil, dist.Send(job, part, 0, 0)
	}
	hash := sha256.New()
	for rank := range job.Size() {
		if first, end := job.Share(rows, rank); rank > 0 {
			part = array.Zeros[float32](part.Device(), end-first, part.Shape()[1])
			if err := dist.Recv(job, part, rank, 0); err != nil {
				return nil, err
			}
		}
		values, err := part.Read()
		if err == nil {
			err = binary.Write(hash, binary.LittleEndian, values)
		}
		if err != nil {
			return nil, err
		}
	}
	return hash.Sum(nil), nil
}

func run(out io.Writer, rows, columns, steps int) (err error) {
	job, err := dist.Join()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, job.Close()) }()
	if rows < job.Size() || columns < 3 {
		return errors.New("the pipe needs a row for each rank, and 3 columns")
	}
	dev, err := job.OpenDevice()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, dev.Close()) }()

	part, stepTime, err := simulate(job, dev, rows, columns, steps)
	if err != nil {
		return err
	}
	hottest, err := dist.Max(job, array.Max(part)).Item()
	if err != nil {
		return err
	}
	sum, err := fingerprint(job, part, rows)
	if err == nil && job.Rank() == 0 {
		_, err = fmt.Fprintf(out, "%v on %v: %v a step\nhottest %v, SHA-256 %x\n", job, dev, stepTime, hottest, sum)
	}
	return err
}

func main() {
	rows := flag.Int("rows", 1024, "cells around the pipe")
	columns := flag.Int("columns", 1024, "cells along the pipe")
	steps := flag.Int("steps", 200, "steps of time")
	flag.Parse()
	if err := run(os.Stdout, *rows, *columns, *steps); err != nil {
		log.Fatal(err)
	}
}
