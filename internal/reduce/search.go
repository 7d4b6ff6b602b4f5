package reduce

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gander-gpu/gander/internal/reduce/worker"
	"github.com/gander-gpu/gander/internal/shrink"
)

// smaller gives p with a cut made, if that compiles and weighs less.
func (s *session) smaller(p *program, c cut, keepLines bool) *program {
	next, err := s.tidied(c.apply(p.text, keepLines))
	if err != nil || next.weight() >= p.weight() {
		return nil
	}
	return next
}

var tiers = []func(*cutter) []cut{
	func(c *cutter) []cut { return c.statements },
	func(c *cutter) []cut { return c.operands },
	func(c *cutter) []cut { return c.details },
}

// cutInProcess makes one cut at a time in the code of kernels, with the last binary, that of s.best, for a judge.
// What it gives has yet to be confirmed.
func (s *session) cutInProcess(ctx context.Context) *program {
	var judge *process
	defer func() {
		if judge != nil {
			judge.stop()
		}
	}()
	fails := func(p *program) bool {
		if judge == nil {
			if judge, _ = s.start(ctx, only(testName), s.patience); judge == nil {
				return false
			}
		}
		s.tried++
		reply, err := judge.ask(worker.Request{Op: worker.Try, Source: p.text}, s.patience)
		if err != nil {
			judge.stop()
			judge = nil
		}
		return err == nil && reply.Like(s.original)
	}
	p := s.best
	if !fails(p) {
		return p
	}
	// A cut that has failed seldom succeeds later in the same sweep. It is known by what it does, as its place moves.
	for progress := true; progress; {
		progress = false
		failed := map[string]bool{}
		for _, tier := range tiers {
			for again := true; again; {
				again = false
				bodies := p.deviceCode()
				for _, c := range tier(p.cuts()) {
					if ctx.Err() != nil {
						return p
					}
					if key := p.describe(c); !failed[key] && c.within(bodies) {
						if next := s.smaller(p, c, true); next != nil && fails(next) {
							p, again, progress = next, true, true
							s.show(p)
							break
						}
						failed[key] = true
					}
				}
			}
		}
	}
	return p
}

// describe tells a cut from others, in a program whose lines do not move.
func (p *program) describe(c cut) string {
	first := c[0]
	return fmt.Sprint(len(c), strings.Count(p.text[:first.from], "\n"), p.text[first.from:first.to], "\x00", first.text)
}

// batchSize is how many cuts one build tries.
const batchSize = 48

// cutByBuilding makes many cuts at a time, anywhere in s.best, with Go itself for a judge.
func (s *session) cutByBuilding(ctx context.Context) error {
	for progress := true; progress; {
		progress = false
		for batch := range s.batches(s.best) {
			cuts, err := shrink.InBulk(batch, func(sets [][]cut) ([]bool, error) { return s.judgeAll(ctx, sets) })
			if err != nil {
				return err
			}
			if len(cuts) > 0 {
				if s.best, err = s.formatted(join(cuts).apply(s.best.text, false)); err != nil {
					return err
				}
				s.show(s.best)
				progress = true
				break
			}
		}
	}
	return nil
}

// batches gives the cuts that compile, those that remove the most first.
func (s *session) batches(p *program) iter.Seq[[]cut] {
	type weighed struct {
		cut
		weight float64
	}
	return func(yield func([]cut) bool) {
		var list []weighed
		c, seen := p.cuts(), map[string]bool{}
		for i, cuts := range [][]cut{slices.Concat(c.statements, c.operands), c.details} {
			for _, c := range cuts {
				if next := s.smaller(p, c, false); next != nil && !seen[next.text] {
					list, seen[next.text] = append(list, weighed{c, next.weight()}), true
				}
			}
			slices.SortStableFunc(list, func(a, b weighed) int { return cmp.Compare(a.weight, b.weight) })
			for len(list) >= batchSize || len(list) > 0 && i > 0 { // a short batch waits for the details
				batch := make([]cut, min(len(list), batchSize))
				for i := range batch {
					batch[i] = list[i].cut
				}
				if list = list[len(batch):]; !yield(batch) {
					return
				}
			}
		}
	}
}

// judgeAll builds s.best with each set of cuts into one binary, and runs each in a process of its own.
func (s *session) judgeAll(ctx context.Context, sets [][]cut) ([]bool, error) {
	files, numbers := map[string]string{}, make([]int, len(sets)) // 0 for a set that does not compile
	known := map[string]int{}
	for i, set := range sets {
		p := s.smaller(s.best, join(set), false)
		if p != nil && known[p.text] == 0 {
			known[p.text] = len(known) + 1
			files[candidateName("k", len(known))+"_test.go"] = p.renamed(len(known))
		}
		if p != nil {
			numbers[i] = known[p.text]
		}
	}
	fails := make([]bool, len(known)+1)
	if len(files) > 0 {
		if err := s.build(ctx, files); err != nil {
			return nil, err
		}
		var wg sync.WaitGroup
		cores := make(chan struct{}, runtime.GOMAXPROCS(0))
		for number := 1; number < len(fails); number++ {
			cores <- struct{}{}
			wg.Go(func() {
				defer func() { <-cores }()
				if p, err := s.start(ctx, only(candidateName(testName, number)), s.patience); err == nil {
					fails[number] = p.failure.Like(s.original)
					p.stop()
				}
			})
		}
		wg.Wait()
	}
	s.tried += len(files)
	verdicts := make([]bool, len(sets))
	for i, number := range numbers {
		verdicts[i] = fails[number]
	}
	return verdicts, ctx.Err()
}

func only(test string) string { return "^" + test + "$" }
