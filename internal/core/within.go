package core

import (
	"fmt"
	"strings"
)

// Within puts before an error the place where it was met. The text names Gander once, even if the error's does.
func Within(place string, err error) error { return &placedError{place, err} }

type placedError struct {
	place string
	err   error
}

func (e *placedError) Error() string {
	return "gander: " + e.place + ": " + strings.TrimPrefix(e.err.Error(), "gander: ")
}

func (e *placedError) Unwrap() error { return e.err }

// ArgumentError is the error of a kernel's argument i, counted from 0. A lack of memory is no fault of an
// argument, which is often scratch memory that the user has never seen.
func ArgumentError(kernel string, i int, err error) error {
	if _, lacking := err.(*OutOfMemoryError); lacking { //nolint:errorlint // one that is wrapped has more to say
		return err
	}
	return Within(fmt.Sprintf("argument %d of kernel %s", i+1, kernel), err)
}
