package worker

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/interp"
	"github.com/gander-gpu/gander/internal/trial"
)

const frontEnd = "lowering, from Go to IR"

// blame applies one pass more at a time, until the interpreter's result is no longer what it was without any.
func (w *worker) blame(dev *gander.Device, failure Reply) Reply {
	got, lowered := w.Run(dev), w.Look(dev, trial.Probe{})
	backEnd := "back end " + cmp.Or(lowered.Target, w.device)
	same := func(o trial.Outcome) bool { return lowered.Allow(w.comparison(), o, lowered.Outcome).Kind == "" }
	switch {
	case failure.Kind == trial.Failed:
		return Reply{Stage: stageOf(got.Err, backEnd)}
	case lowered.Err != nil:
		return Reply{Stage: "unknown, as " + lowered.Err.Error()}
	case same(got):
		return Reply{Stage: frontEnd}
	}
	for passes := 1; ; passes++ {
		look := w.Look(dev, trial.Probe{Passes: passes, Rounds: 10*lowered.Rounds + 1e6})
		switch {
		case look.After.Func == nil:
			return Reply{Stage: backEnd}
		case errors.Is(look.Stopped, interp.ErrUnknown):
			backEnd = fmt.Sprintf("back end %s, or pass %s, whose result cannot be interpreted", cmp.Or(lowered.Target, w.device), look.After.Pass)
		case !same(look.Outcome):
			return Reply{Stage: "pass " + look.After.Pass, Before: look.Before.Func.String(), After: look.After.Func.String()}
		}
	}
}

var (
	unverified = regexp.MustCompile(`after pass (\w+): `)
	frames     = regexp.MustCompile(`(?m)^\t.*/internal/(source|lower|opt|target)/([\w/]+)\.go:`)
)

// stageOf reads an error of the compiler, with the stack of its panic if it had one.
func stageOf(err error, backEnd string) string {
	if _, refused := errors.AsType[*gander.CompileError](err); refused {
		return "none: the compiler refuses this kernel on purpose"
	}
	text := fmt.Sprint(err)
	if pass := unverified.FindStringSubmatch(text); pass != nil && pass[1] != "lower" {
		return "pass " + pass[1]
	} else if pass != nil {
		return frontEnd
	}
	stage, drivers := backEnd, []string{"inline", "analyze", "specialize"}
	for i, frame := range frames.FindAllStringSubmatch(text, -1) { // the innermost first
		switch folder, file := frame[1], frame[2]; {
		case folder == "target":
			return backEnd
		case folder != "opt":
			return frontEnd
		case i == 0 || !slices.Contains(drivers, file): // a pass has the name of its file, and those three call the others
			stage = "pass " + file
		}
	}
	return stage
}
