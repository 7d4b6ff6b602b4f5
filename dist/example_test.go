package dist_test

import (
	"embed"
	"fmt"
	"log"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/dist"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// The output is the same under "mpiexec -n 4".
func Example() {
	job, err := dist.Join()
	if err != nil {
		log.Fatal(err)
	}
	dev, err := job.OpenDevice()
	if err != nil {
		log.Fatal(err)
	}
	start, stop := job.Share(1000, job.Rank())
	total, err := dist.Sum(job, array.Sum(array.Arange(dev, start, stop, 1))).Item()
	if job.Rank() == 0 {
		fmt.Println(total, err)
	}
	if err := job.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: 499500 <nil>
}

func ExampleHalo() {
	job, _ := dist.Join()
	dev, _ := job.OpenDevice()
	x := array.From(dev, []int{0, 1, 2, 3, 0})
	before, after := job.Neighbours(true) // a lone rank is its own neighbour
	fmt.Println(dist.Halo(job, x, 0, 1, before, after), x, job.Close())
	// Output: <nil> [3 1 2 3 1] <nil>
}

func ExampleSendRecv() {
	job, _ := dist.Join()
	dev, _ := job.OpenDevice()
	x := array.From(dev, []int{1, 2, 3})
	before, after := job.Neighbours(true)
	const tag = 0
	fmt.Println(dist.SendRecv(job, x.Flip(0), after, x, before, tag), x, job.Close())
	// Output: <nil> [3 2 1] <nil>
}

func ExampleAllGather() {
	job, _ := dist.Join()
	dev, _ := job.OpenDevice()
	all := dist.AllGather(job, array.Full(dev, job.Rank(), 3))
	fmt.Println(all.Shape(), job.Close())
	// Output: [1 3] <nil>
}

func ExampleAllReduce() {
	job, _ := dist.Join()
	dev, _ := job.OpenDevice()
	flags := array.From(dev, []uint8{1 << job.Rank()})
	fmt.Println(dist.AllReduce(job, flags, func(a, b uint8) uint8 { return a | b }), job.Close())
	// Output: [1] <nil>
}
