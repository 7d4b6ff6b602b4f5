package reduce

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/gander-gpu/gander/internal/reduce/worker"
	"github.com/gander-gpu/gander/internal/trial"
)

// Options says what to reduce.
type Options struct {
	Package  string // as the go command takes it
	Run      string // as for go test -run
	Tags     string
	Progress io.Writer
}

// Result is a reduced failure.
type Result struct {
	// Test is a file of a package of its own, whose test fails as Failure says.
	Test, Failure string
	Stage         string
	Before, After string // the IR on either side of the stage, if that is a pass
	From, Lines   int    // the lines of the kernels' code, at first and now
}

// ErrNoFailure says that there is nothing to reduce.
var ErrNoFailure = errors.New("no call of gandertest.Launch or gandertest.Array fails")

type session struct {
	Options
	*universe
	scratch string

	original worker.Reply
	rounds   int64         // that a candidate may take
	patience time.Duration // after which one is taken to hang
	best     *program

	began, shown time.Time
	tried        int
}

func (s *session) tags() string { return strings.Trim(s.Tags+","+worker.Tag, ",") }

func (s *session) say(format string, args ...any) {
	s.shown = time.Now()
	_, _ = fmt.Fprintf(s.Progress, "%4.0fs  %s\n", time.Since(s.began).Seconds(), fmt.Sprintf(format, args...))
}

func (s *session) show(p *program) {
	if time.Since(s.shown) > time.Second {
		s.say("%d lines, after %d candidates", p.lines(), s.tried)
	}
}

// Reduce shrinks the first comparison that fails. If the context ends after that has been isolated, it
// gives the smallest test so far.
func Reduce(ctx context.Context, o Options) (r *Result, err error) {
	s := &session{Options: o, began: time.Now()}
	if s.scratch, err = os.MkdirTemp("", "gander-reduce-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(s.scratch) //nolint:errcheck // a leftover temporary folder does no harm
	if err := s.isolate(ctx); err != nil {
		if ctx.Err() != nil {
			err = errors.New("stopped before the failure was isolated")
		}
		return nil, err
	}
	first := s.best
	if err := s.search(ctx); ctx.Err() != nil {
		s.say("stopping early")
	} else if err != nil {
		s.say("stopping early: %v", err)
	}
	s.say("%d lines, after %d candidates; looking for the stage", s.best.lines(), s.tried)
	p, err := s.confirm(context.WithoutCancel(ctx), s.best)
	if err != nil {
		return nil, fmt.Errorf("the failure does not come on every run: %w", err)
	}
	defer p.stop()
	blame, err := p.ask(worker.Request{Op: worker.Blame}, 0)
	if err != nil {
		blame.Stage = "unknown, as the interpreter failed"
	}
	return &Result{s.best.text, summary(p.failure.Text), blame.Stage, blame.Before, blame.After, first.lines(), s.best.lines()}, nil
}

// isolate finds the failure, and makes s.best a program of its own that has it.
func (s *session) isolate(ctx context.Context) (err error) {
	s.say("building the test")
	if s.universe, err = load(ctx, s.Package, s.tags()); err != nil {
		return err
	}
	if err := s.compile(ctx, s.dir); err != nil {
		return err
	}
	if _, err := os.Stat(s.binary()); err != nil {
		return fmt.Errorf("%w: %s has no tests", ErrNoFailure, s.Package)
	}
	p, err := s.start(ctx, s.Run, 0)
	if err != nil {
		return fmt.Errorf("%w; %w", ErrNoFailure, err)
	}
	defer p.stop()
	s.original = p.failure
	s.say("%s fails: %s", s.original.Test, summary(s.original.Text))
	if kind := s.original.Kind; kind == trial.Unexpected || kind == trial.Racy || kind == trial.Unsafe {
		return errors.New("that is a fault of the kernel or the test, and not of the compiler")
	}
	test, _, _ := strings.Cut(s.original.Test, "/")
	s.original.Ordered = true // until the interpreter has seen it
	// A test that spells out the smaller input is best. Failing that, the user's own will do.
	if s.best, err = s.withSmallInput(p, s.own, test); err == nil {
		if p, err = s.confirm(ctx, s.best); err == nil {
			p.stop()
			return nil
		}
	}
	if s.best, err = s.flatten(s.own, test); err == nil {
		p, err = s.confirm(ctx, s.best)
	}
	if err != nil {
		return fmt.Errorf("%s does not fail in the same way when it stands alone: %w", test, err)
	}
	p.stop()
	return nil
}

// summary cuts the stack off an error.
func summary(text string) string {
	text, _, _ = strings.Cut(text, "\ngoroutine ")
	return text
}

// withSmallInput has a worker shrink its input, and gives a program with that input. It stops the worker.
func (s *session) withSmallInput(p *process, packages []pkg, test string) (*program, error) {
	s.say("shrinking the input")
	reply, err := p.ask(worker.Request{Op: worker.ShrinkInput}, 0)
	if p.stop(); err != nil {
		return nil, err
	}
	if reply.Code == "" {
		return nil, errors.New("the input cannot be spelled out")
	}
	const name = "ganderReduced"
	if packages, err = s.withTest(packages, test, name, reply.Code); err != nil {
		return nil, err
	}
	return s.flatten(packages, name)
}

// confirm builds a program with Go, and gives its worker if it has the failure.
func (s *session) confirm(ctx context.Context, candidate *program) (p *process, err error) {
	if err = s.build(ctx, map[string]string{worker.File: candidate.text}); err != nil {
		return nil, err
	}
	began := time.Now()
	if p, err = s.start(ctx, only(testName), s.patience); err != nil {
		return nil, err
	}
	if !p.failure.Like(s.original) {
		p.stop()
		return nil, errors.New(summary(p.failure.Text))
	}
	s.original.Ordered, s.rounds = p.failure.Ordered, worker.Allowance(p.failure.Rounds)
	s.patience = 20*time.Since(began) + 10*time.Second
	return p, nil
}

// search improves s.best until it finds no more to cut.
func (s *session) search(ctx context.Context) error {
	s.say("%d lines; cutting", s.best.lines())
	smaller, err := s.formatted(s.cutInProcess(ctx).text)
	if err != nil {
		return err
	}
	if smaller.weight() < s.best.weight() {
		// What the cuts so far have gained is worth one more build, even after a request to stop.
		if p, err := s.confirm(context.WithoutCancel(ctx), smaller); err == nil {
			p.stop()
			s.best = smaller
		}
	}
	if err := s.cutByBuilding(ctx); err != nil {
		return err
	}
	p, err := s.confirm(ctx, s.best)
	if err != nil {
		return err
	}
	if smaller, err = s.withSmallInput(p, []pkg{{worker.Package, []string{s.best.text}}}, testName); err == nil {
		if p, err = s.confirm(ctx, smaller); err == nil {
			p.stop()
			s.best = smaller
		}
	}
	return nil
}
