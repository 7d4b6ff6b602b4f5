package runtimetest

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"testing"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/foreign"
	"github.com/gander-gpu/gander/internal/native"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/kernel"
)

func addressOf(t *testing.T, x *array.Array[int32]) (address uintptr) {
	t.Helper()
	err := foreign.Use(x.Device(), func(_ uintptr, at []uintptr) error { address = at[0]; return nil }, x)
	if errors.Is(err, errors.ErrUnsupported) {
		t.Skip(err)
	}
	ok(t, err, x.Device().Sync())
	return address
}

// TestWrap has a second opening of the device stand for another library in the process.
func TestWrap(t *testing.T) {
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) {
		dev, theirs := b.Dev, array.From(open(t, b.Name), counting(1001))
		address, released := addressOf(t, theirs), make(chan struct{})
		x := foreign.Wrap[int32](dev, address+4, func() { close(released) }, 1000) // not aligned for vectors
		ok(t, run(dev, step, 1, x))
		fails(t, foreign.Wrap[int32](dev, address, nil, 2).Err(), "already another array's")
		own := array.Zeros[int32](dev, 2)
		fails(t, foreign.Wrap[int32](dev, addressOf(t, own), nil, 2).Err(), "already another array's")
		ok(t, run(dev, step, 2, x))
		x.Free()
		<-released
		holds(t, theirs.Slice(0, 0, 3, 1), 0, stepped(1, 1, 2), stepped(2, 1, 2))
		fails(t, foreign.Wrap[int32](dev, address+1, nil, 2).Err(), "multiple of 4")
		fails(t, foreign.Wrap[int32](dev, 0, nil, 2).Err(), "is nil")
		if b.Name == "cuda" {
			fails(t, foreign.Wrap[int32](dev, address, nil, 1<<30).Err(), "ends after")
			fails(t, foreign.Wrap[int32](dev, 4096, nil, 1).Err(), "not an address in the device's memory")
		}
		runtime.KeepAlive(own)
	})
}

func TestScopeFreesWhatItWraps(t *testing.T) {
	dev, theirs := open(t, "go"), array.From(open(t, "go"), counting(2))
	for range 2 {
		ok(t, dev.Scope(func() error { return run(dev, step, 1, foreign.Wrap[int32](dev, addressOf(t, theirs), nil, 2)) }))
	}
	holds(t, theirs, stepped(0, 1, 1), stepped(1, 1, 1))
}

func TestUseOnTheHost(t *testing.T) {
	for _, name := range []string{"go", "interp"} {
		dev := open(t, name)
		x := array.From(dev, []int32{1, 2, 3})
		negate := func() error {
			return foreign.Use(newStream(t, dev), func(_ uintptr, at []uintptr) error {
				data := unsafe.Slice(native.Pointer[int32](at[0]), 2)
				data[0], data[1] = -data[0], -data[1]
				fails(t, x.Err(), "has been lent")
				return nil
			}, x.Slice(0, 1, 3, 1))
		}
		ok(t, run(dev, step, 1, x), negate())
		holds(t, x, 4, -7, -10)
		ok(t, record(t, dev, negate).Replay())
		holds(t, x, 4, 7, 10)
		fails(t, foreign.Use(dev, func(uintptr, []uintptr) error { return nil }, x.Flip(0)), "not contiguous")
		if _, err := foreign.LoadPTX(dev, ptx, "shift"); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("loading PTX on %s gave %v", name, err)
		}
	}
}

// shift adds k, and its group's row, to element y*width+x. wild stores through a null pointer.
const ptx = `.version 8.1
.target sm_75
.address_size 64
.visible .entry shift(.param .u64 data, .param .u32 width, .param .align 4 .b8 k[8]) {
	.reg .b32 %r<8>;
	.reg .b64 %a<2>;
	ld.param.u64 %a0, [data];
	ld.param.u32 %r0, [width];
	ld.param.u32 %r1, [k+4];
	mov.u32 %r2, %tid.x;
	mov.u32 %r3, %tid.y;
	mov.u32 %r4, %ctaid.y;
	mov.u32 %r5, %ntid.y;
	mad.lo.u32 %r3, %r4, %r5, %r3;
	mad.lo.u32 %r2, %r3, %r0, %r2;
	mad.wide.u32 %a1, %r2, 4, %a0;
	ld.u32 %r6, [%a1];
	add.u32 %r6, %r6, %r1;
	add.u32 %r6, %r6, %r4;
	st.u32 [%a1], %r6;
	ret;
}
.visible .entry wild(.param .u64 data) {
	.reg .b64 %a;
	ld.param.u64 %a, [data];
	st.global.u32 [%a], 1;
	ret;
}
`

func onCUDA(t *testing.T, test func(t *testing.T, dev *gander.Device)) {
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) {
		if b.Name != "cuda" {
			t.Skip("only cuda runs PTX")
		}
		test(t, b.Dev)
	})
}

func TestPTX(t *testing.T) {
	onCUDA(t, func(t *testing.T, dev *gander.Device) {
		k, err := foreign.LoadPTX(dev, ptx, "shift")
		ok(t, err)
		x, grid := array.Zeros[int32](dev, 4, 2), gander.Range(4, 2).Group(2, 2)
		launch := func() error { return k.Launch(newStream(t, dev), grid, 100<<10, x, int32(2), [2]int32{0, 10}) }
		ok(t, run(dev, step, 1, x), launch(), record(t, dev, launch).Replay())
		holds(t, x, 21, 21, 21, 21, 23, 23, 23, 23)
		fails(t, k.Launch(dev, grid, 0, x, 2, [2]int32{}), "argument 2 of kernel shift: its parameter is .u32, of 4 bytes, and a int is given")
		fails(t, k.Launch(dev, grid, 0, x), "takes 3 arguments")
		_, err = foreign.LoadPTX(dev, ptx+"nonsense;", "shift")
		fails(t, err, "nonsense")
	})
}

// ruining runs a test in a process of its own, which cannot use the card afterwards.
func ruining(t *testing.T, test func(t *testing.T, dev *gander.Device)) {
	onCUDA(t, func(t *testing.T, dev *gander.Device) {
		if os.Getenv("RUIN") == "" {
			cmd := exec.Command(os.Args[0], "-test.run="+t.Name(), "-test.timeout=30s")
			cmd.Env = append(os.Environ(), "RUIN=1")
			out, _ := cmd.CombinedOutput()
			fails(t, errors.New(string(out)), "all callers were told")
			return
		}
		test(t, dev)
		if err := dev.Close(); errors.Is(err, gander.ErrLost) && !t.Failed() {
			t.Fatalf("all callers were told: %v", err)
		}
	})
}

//gander:unchecked
func storeAt(_ kernel.Thread, i int, x []int32) { x[i] = 1 }

func TestTheNextSyncTellsOfAFault(t *testing.T) {
	ruining(t, func(t *testing.T, dev *gander.Device) {
		x := array.Zeros[int32](dev, 1)
		ok(t, gander.Launch(dev, gander.Range(1), storeAt, 0, x), dev.Sync())
		if err := errors.Join(gander.Launch(dev, gander.Range(1), storeAt, 1<<44, x), dev.Sync()); !errors.Is(err, gander.ErrLost) {
			t.Errorf("got %v", err)
		}
	})
}

func TestRuinedContext(t *testing.T) {
	ruining(t, func(t *testing.T, dev *gander.Device) {
		k, err := foreign.LoadPTX(dev, ptx, "wild")
		ok(t, err)
		var started, ended sync.WaitGroup
		for range 32 {
			s, err := dev.NewStream()
			ok(t, err)
			started.Add(1)
			ended.Go(func() {
				x := array.Zeros[int32](s, 1000)
				for started.Done(); err == nil; {
					err = errors.Join(run(s, step, 1, x), x.Wait(t.Context()), array.Sum(x).Err(), s.Sync())
				}
				if !errors.Is(err, gander.ErrLost) {
					t.Errorf("a caller got %v", err)
				}
			})
		}
		started.Wait()
		ok(t, k.Launch(dev, gander.Range(1).Group(1), 0, uint64(0)))
		ended.Wait()
	})
}
