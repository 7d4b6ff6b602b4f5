package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/alike"
	"github.com/gander-gpu/gander/internal/compile"
	"github.com/gander-gpu/gander/internal/interp"
	"github.com/gander-gpu/gander/internal/registry"
	"github.com/gander-gpu/gander/internal/trial"
)

// What the command and its workers agree on.
const (
	// Tag is the build tag under which package gandertest calls [Offer].
	Tag = "ganderreduce"
	// Marker comes before each reply, which is a line of JSON on standard output.
	Marker = "gander-reduce-reply "
	// DeviceVariable names the one device to try. The code is then a candidate, which nobody has vouched
	// for, so it is interpreted first.
	DeviceVariable = "GANDER_REDUCE_DEVICE"
	// RoundsVariable limits that.
	RoundsVariable = "GANDER_REDUCE_ROUNDS"
	// File is the only file of a candidate.
	File = "reduced_test.go"
	// Package is its import path.
	Package = "command-line-arguments"
)

// Op is what a request asks for.
type Op int

const (
	// Try judges the comparison with Source in the place of the binary's own, against the interpreter.
	// Its functions must begin on the same lines.
	Try Op = iota
	// ShrinkInput makes a launch's input small, and gives as Code the body of a test with that input.
	ShrinkInput
	// Blame gives the Stage at fault.
	Blame
)

// A Request is a line of JSON on standard input.
type Request struct {
	Op     Op
	Source string
}

// A Reply describes a failure, or has no Kind.
type Reply struct {
	trial.Verdict
	Test, Device string
	// Ordered says that the result may depend on the order of atomic operations.
	Ordered bool
	Rounds  int64

	// Code has "\x00path\x00" before each name from a package. It is empty if there can be no such test.
	Code string
	// Stage is in words. Before and After are the IR on either side of it, if it is a pass.
	Stage, Before, After string
}

var incidental = regexp.MustCompile(`kernel \S+|\S+\.go(:\d+)*|_c\d+|0x\w+|\d+`)

// Like reports whether r is the same failure as the original, as far as one can tell.
func (r Reply) Like(original Reply) bool {
	gist := func(r Reply) string {
		first, _, _ := strings.Cut(r.Text, "\n")
		return incidental.ReplaceAllString(first, "")
	}
	return r.Kind == original.Kind && (original.Ordered || !r.Ordered) && (r.Kind != trial.Failed || gist(r) == gist(original))
}

type worker struct {
	*trial.Case
	device   string
	screened bool
	rounds   int64
}

var offering sync.Mutex

// Offer returns only if the case does not fail.
func Offer(test string, c *trial.Case) {
	offering.Lock()
	defer offering.Unlock()
	compile.VerifyEachPass = true
	w, devices := &worker{Case: c}, append([]string{trial.Reference}, trial.Devices()...)
	if name := os.Getenv(DeviceVariable); name != "" {
		w.rounds, _ = strconv.ParseInt(os.Getenv(RoundsVariable), 10, 64)
		w.screened, devices = true, []string{name}
	}
	for _, w.device = range devices {
		if failure := w.judge(false); failure.Kind != "" {
			failure.Test = test
			w.serve(failure)
			os.Exit(1)
		}
	}
}

func (w *worker) serve(failure Reply) {
	requests := json.NewDecoder(os.Stdin)
	for reply := failure; ; {
		text, _ := json.Marshal(reply) // it holds nothing that JSON cannot
		fmt.Printf("\n%s%s\n", Marker, text)
		var r Request
		if requests.Decode(&r) != nil {
			return
		}
		switch reply = (Reply{}); r.Op {
		case Try:
			registry.Add(Package, fstest.MapFS{File: {Data: []byte(r.Source)}})
			compile.Forget()
			reply = w.judge(true)
		case ShrinkInput:
			if w.Launch != nil {
				w.shrinkInput(failure)
				reply.Code = w.spell()
			}
		case Blame:
			w.on(w.device, &reply, func(dev *gander.Device) { reply = w.blame(dev, failure) })
		}
	}
}

// on calls use with a device, or else says in the reply why it does not open.
func (w *worker) on(device string, r *Reply, use func(*gander.Device)) {
	if err := trial.With(device, use); err != nil {
		r.Verdict = trial.Verdict{Kind: trial.Unexpected, Text: err.Error()}
	}
}

// judge compares the device with Go or, for source that Go has not compiled, with the interpreter.
func (w *worker) judge(interpreted bool) Reply {
	r := Reply{Device: w.device}
	w.on(w.device, &r, func(dev *gander.Device) {
		var look trial.Look
		if w.screened {
			look = w.Look(dev, trial.Probe{Races: true, Rounds: w.rounds})
			r.Ordered, r.Rounds = look.Ordered != nil, look.Rounds
		}
		want := look.Outcome
		switch {
		case look.Stopped != nil && (interpreted || !errors.Is(look.Stopped, interp.ErrUnknown)):
			r.Verdict = trial.Verdict{Kind: trial.Unsafe, Text: "the kernel is not safe to run: " + look.Stopped.Error()}
			return
		case look.Race != nil:
			r.Verdict = trial.Verdict{Kind: trial.Racy, Text: "the kernel has a data race: " + look.Race.String()}
			return
		case !interpreted:
			w.on(trial.Reference, &r, func(dev *gander.Device) { want = w.Run(dev) })
		}
		switch r.Verdict = w.Expect(want); {
		case r.Kind != "", w.device == trial.Reference:
		case interpreted:
			r.Verdict = look.Allow(w.comparison(), w.Run(dev), want)
		default:
			r.Verdict = w.Judge(dev, want)
		}
	})
	return r
}

func (w *worker) comparison() trial.Comparison {
	return trial.Comparison{Got: w.device, Want: "interpreter", Leeway: alike.Leeway{Tolerance: w.Tolerance}}
}
