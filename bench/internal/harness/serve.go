package harness

import (
	"bufio"
	"fmt"
	"os"
)

// Serve is the side of a [Peer] that is written in Go. For each of the named cases, prepare checks the
// result and gives the call to time, or nil if the peer lacks the case.
func Serve(names []string, prepare func(name string) (call func() error, err error)) (err error) {
	calls := make([]func() error, len(names))
	for i, name := range names {
		if calls[i], err = prepare(name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	fmt.Println("ready")
	if _, err := bufio.NewReader(os.Stdin).ReadString('\n'); err != nil {
		return err
	}
	for range passes {
		for i, call := range calls {
			if call == nil {
				continue
			}
			micros, err := medianMicros(call)
			if err != nil {
				return fmt.Errorf("%s: %w", names[i], err)
			}
			fmt.Printf("%s=%f\n", names[i], micros)
		}
	}
	return nil
}
