package harness

import (
	"os"
	"os/exec"
	"strings"
)

// A Role is something that the benchmarks do in a new process of their own program.
type Role string

var roles = map[Role]func(args []string) error{}

// NewRole is for the initialisation of a package.
func NewRole(name string, play func(args []string) error) Role {
	roles[Role(name)] = play
	return Role(name)
}

const rolePrefix = "-as="

// Command gives the command that plays the role.
func (r Role) Command(args ...string) (*exec.Cmd, error) {
	self, err := os.Executable()
	return exec.Command(self, append([]string{rolePrefix + string(r)}, args...)...), err
}

// Peer gives the rival that plays the role, with its first arguments. The role calls [Serve].
func (r Role) Peer(name string, args ...string) Peer {
	return Peer{Name: name, Rival: true, Command: func(string, Options) (*exec.Cmd, error) { return r.Command(args...) }}
}

// PlayRole reports whether the program's arguments name a role, which it then plays.
func PlayRole(args []string) (played bool, err error) {
	if len(args) == 0 {
		return false, nil
	}
	name, named := strings.CutPrefix(args[0], rolePrefix)
	if play := roles[Role(name)]; named && play != nil {
		return true, play(args[1:])
	}
	return false, nil
}
