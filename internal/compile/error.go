package compile

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/source"
)

// Error is the reason that a kernel cannot run on a device.
type Error struct {
	// File, a base name, with Line and Column is where the user's code has to change, if that is known.
	File         string
	Line, Column int
	// Reason says what is wrong and what to do instead.
	Reason string
	// Path lists the calls that lead there from the kernel, the innermost first.
	Path []Call

	dir string // of File, if known
}

// Dir is the directory of the file that an error names, or empty.
func Dir(e *Error) string { return e.dir }

// Call is a call of the function Func.
type Call struct {
	Func         string
	File         string
	Line, Column int
}

// shownCalls is how many calls at each end of a long path the text of an Error has.
const shownCalls = 8

func (e *Error) Error() string {
	var text strings.Builder
	switch {
	case e.Column > 0:
		fmt.Fprintf(&text, "%s:%d:%d: ", e.File, e.Line, e.Column)
	case e.File != "":
		fmt.Fprintf(&text, "%s:%d: ", e.File, e.Line)
	}
	text.WriteString(e.Reason)
	for i, c := range e.Path {
		if hidden := len(e.Path) - 2*shownCalls; hidden < 2 || i < shownCalls || i >= shownCalls+hidden {
			fmt.Fprintf(&text, "\n\tin %s, called at %s:%d:%d", c.Func, c.File, c.Line, c.Column)
		} else if i == shownCalls {
			fmt.Fprintf(&text, "\n\t... %d more calls ...", hidden)
		}
	}
	return text.String()
}

// Refusal words what the compiler has against a place in the kernel.
func (p *Program) Refusal(e *ir.Error) *Error {
	refusal := &Error{Reason: "kernel " + p.Name + " " + string(e.Reason)}
	if e.Pos == nil {
		return refusal
	}
	pos := e.Pos.User()
	refusal.File, refusal.Line, refusal.Column = pos.File, pos.Line, pos.Column
	refusal.dir = pos.Dir
	// The outermost call is the launch's own, and those within Gander's source would tell a user nothing.
	for pos.Caller != nil && pos.Caller.User().Caller != nil {
		site := pos.Caller.User()
		refusal.Path = append(refusal.Path, Call{pos.Func, site.File, site.Line, site.Column})
		pos = site
	}
	return refusal
}

// guarded runs a step of the compiler. A refusal becomes an *Error; any other failure is Gander's own.
func (p *Program) guarded(step func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = p.internalError(fmt.Errorf("%v\n%s", r, debug.Stack()))
		}
	}()
	err = step()
	if e, ok := errors.AsType[*ir.Error](err); ok {
		return p.Refusal(e)
	}
	if e, ok := errors.AsType[*source.Error](err); ok {
		return &Error{File: e.Pos.Filename, Line: e.Pos.Line, Column: e.Pos.Column, Reason: e.Reason, dir: e.Dir}
	}
	if err != nil && !errors.Is(err, source.ErrUnknown) {
		return p.internalError(err)
	}
	return err
}

func (p *Program) internalError(cause error) error {
	name := p.Name
	if kernel := p.request.Kernel; kernel.IsValid() {
		name = runtime.FuncForPC(kernel.Pointer()).Name()
	}
	return fmt.Errorf("internal compiler error in kernel %s; this is a bug in Gander, please report it: %w", name, cause)
}
