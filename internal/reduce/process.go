package reduce

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gander-gpu/gander/internal/reduce/worker"
)

// A process is a test binary that runs as a worker.
type process struct {
	failure  worker.Reply // what it found by itself
	cmd      *exec.Cmd
	kill     context.CancelFunc
	requests io.WriteCloser
	output   *bufio.Reader
}

// ended is the error of a process that gave no reply. It holds the last that it printed.
type ended struct{ output string }

func (e ended) Error() string { return "the test ended with this output:\n" + e.output }

// start runs the tests of the last binary until a comparison fails, for no longer than limit unless that is zero.
func (s *session) start(ctx context.Context, tests string, limit time.Duration) (*process, error) {
	ctx, kill := context.WithCancel(ctx)
	p := &process{cmd: exec.CommandContext(ctx, s.binary(), "-test.run", tests), kill: kill}
	p.cmd.Dir, p.cmd.WaitDelay = s.dir, time.Second
	p.cmd.Env = append(os.Environ(), "GANDER_CACHE=off", "GANDER_DUMP=", "GANDER_PROFILE=")
	if s.original.Device != "" {
		p.cmd.Env = append(p.cmd.Env, "GANDER_TEST_DEVICES=go", worker.DeviceVariable+"="+s.original.Device, fmt.Sprint(worker.RoundsVariable, "=", s.rounds))
	}
	output, err := p.cmd.StdoutPipe()
	if err == nil {
		p.output, p.cmd.Stderr = bufio.NewReader(output), p.cmd.Stdout
		p.requests, err = p.cmd.StdinPipe()
	}
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	if p.failure, err = p.await(limit); err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

func (p *process) stop() {
	p.kill()
	_ = p.cmd.Wait() // it says that the process was killed
}

func (p *process) await(limit time.Duration) (reply worker.Reply, err error) {
	if limit > 0 {
		defer time.AfterFunc(limit, p.kill).Stop()
	}
	const keptLines = 30
	var lines []string
	for {
		line, err := p.output.ReadString('\n')
		if text, ok := strings.CutPrefix(line, worker.Marker); ok && err == nil {
			return reply, json.Unmarshal([]byte(text), &reply)
		}
		if lines = append(lines[max(0, len(lines)-keptLines):], line); err != nil {
			return reply, ended{strings.TrimSpace(strings.Join(lines, ""))}
		}
	}
}

// ask fails if the process crashes or takes longer than limit, and the process is then of no more use.
func (p *process) ask(r worker.Request, limit time.Duration) (worker.Reply, error) {
	if err := json.NewEncoder(p.requests).Encode(r); err != nil {
		return worker.Reply{}, err
	}
	return p.await(limit)
}

// build makes a test binary of files, by name. The go command takes files from anywhere, and finds
// their imports in the module of the working directory.
func (s *session) build(ctx context.Context, files map[string]string) error {
	dir := filepath.Join(s.scratch, "reduced")
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		return err
	}
	var paths []string
	for name, text := range files {
		paths = append(paths, filepath.Join(dir, name))
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return s.compile(ctx, paths...)
}

// compile overwrites the last binary, which must have stopped.
func (s *session) compile(ctx context.Context, what ...string) error {
	_, err := goCommand(ctx, append([]string{"test", "-c", "-vet=off", "-ldflags=-s -w", "-tags", s.tags(), "-o", s.binary()}, what...)...)
	return err
}

func (s *session) binary() string { return filepath.Join(s.scratch, "test.exe") }
