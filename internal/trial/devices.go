package trial

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
)

// Reference names the device that the others must agree with.
const Reference = "go"

// Chosen gives the devices that $GANDER_TEST_DEVICES restricts tests to, if it does.
func Chosen() []string {
	return strings.FieldsFunc(os.Getenv("GANDER_TEST_DEVICES"), func(r rune) bool { return r == ',' || r == ' ' })
}

// Devices names the devices to compare with the reference: those that are chosen, or else all that open.
func Devices() []string {
	names := Chosen()
	if len(names) == 0 {
		names = slices.Clone(present())
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == Reference })
}

var present = sync.OnceValue(func() (names []string) {
	for _, kind := range core.Kinds() {
		for name, i := kind, 1; With(name, func(*gander.Device) {}) == nil; name, i = fmt.Sprint(kind, ":", i), i+1 {
			names = append(names, name)
		}
	}
	return names
})

// first holds a device of each name open for the life of the process, as a GPU is slow to start and
// quick to open again.
var first sync.Map

// With calls use with a device that nothing else uses or has used. What it compiles then depends on
// no earlier launch, and an error that it leaves reaches no other test.
func With(name string, use func(*gander.Device)) error {
	dev, err := gander.Open(name)
	if err != nil {
		return err
	}
	if _, known := first.LoadOrStore(name, dev); !known {
		return With(name, use)
	}
	defer dev.Close() //nolint:errcheck // use has seen the errors that matter
	use(dev)
	return nil
}
