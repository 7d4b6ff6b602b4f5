package gander_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"sync"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
)

func ExampleDevice_NewStream() {
	dev := open()
	weights := array.From(dev, []float32{1, 2, 3})
	score := func(ctx context.Context, query ...float32) (float32, error) {
		s, err := dev.NewStream()
		if err != nil {
			return 0, err
		}
		total := array.Sum(array.Mul(weights, array.From(s, query))) // runs in s
		if err := errors.Join(total.Wait(ctx), s.Close()); err != nil {
			return 0, err
		}
		return total.Item()
	}
	var scores [2]float32
	var errs [2]error
	var requests sync.WaitGroup
	requests.Go(func() { scores[0], errs[0] = score(context.Background(), 1, 0, 0) })
	requests.Go(func() { scores[1], errs[1] = score(context.Background(), 0, 1, 1) })
	requests.Wait()
	fmt.Println(scores, errs)
	// Output: [1 5] [<nil> <nil>]
}

func ExampleDevice_Record() {
	dev := open()
	x, y := array.From(dev, []float32{1, 2}), array.Zeros[float32](dev, 2)
	step, err := dev.Record(func() error { return gander.Launch(dev, gander.Range(2), saxpy, float32(2), x, y) })
	for i := 0; i < 10 && err == nil; i++ {
		err = step.Replay()
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(y.Read())
	// Output: [20 40] <nil>
}

func ExampleDevice_Scope() {
	dev := open()
	var sorted, sums *array.Array[int]
	err := dev.Scope(func() error {
		sorted = array.Sort(array.From(dev, []int{3, 1, 2}))
		sums = array.CumSum(sorted, 0).Keep()
		return sums.Err()
	})
	fmt.Println(sums, err)
	fmt.Println(sorted.Err())
	// Output:
	// [1 3 6] <nil>
	// gander: the array has been freed
}

func ExampleDevice_SetMemoryLimit() {
	dev := open()
	if err := dev.SetMemoryLimit(1 << 20); err != nil {
		log.Fatal(err)
	}
	if full, ok := errors.AsType[*gander.OutOfMemoryError](array.Zeros[float64](dev, 1<<20).Err()); ok {
		fmt.Println(full.Wanted, "bytes do not fit in", full.Limit)
	}
	// Output: 8388608 bytes do not fit in 1048576
}

func ExampleDevice_Profile() {
	dev := open()
	x, y := array.Zeros[float32](dev, 1000), array.Zeros[float32](dev, 1000)
	profile, err := dev.Profile(func() error { return gander.Launch(dev, gander.Range(1000), saxpy, float32(2), x, y) })
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range profile.Rows() { // or print the profile, for a table
		fmt.Println(row.Name, row.Calls)
	}
	// Output: saxpy 1
}

func ExampleDevice_Event() {
	dev := open()
	start := dev.Event()
	total := array.Sum(array.Zeros[float32](dev, 1000))
	elapsed, err := dev.Event().Since(start)
	fmt.Println(elapsed >= 0, errors.Join(err, total.Err()))
	// Output: true <nil>
}
