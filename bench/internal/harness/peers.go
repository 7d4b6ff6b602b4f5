package harness

import (
	"bufio"
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Peer is a program that takes the names of cases as its last arguments. It checks and warms up those
// that it has, prints "ready" and waits for a line. Then it prints "name=microseconds" for each, in each pass.
type Peer struct {
	Name  string
	Rival bool // a case is set against the best of the rivals; other peers are only shown
	// Command builds the program in an empty folder.
	Command func(dir string, o Options) (*exec.Cmd, error)
	// Slow marks a peer that compiles for long. It runs only with -compile, and shares its cases among processes.
	Slow bool
}

const slowProcesses = 6

var (
	//go:embed harness.py
	pythonHarness []byte
	//go:embed harness.cuh
	cudaHarness []byte
)

// Python gives the command of a script, with its first arguments. The script may import harness, which
// has the protocol.
func Python(script []byte, args ...string) func(dir string, o Options) (*exec.Cmd, error) {
	return func(dir string, o Options) (*exec.Cmd, error) {
		path := filepath.Join(dir, "peer.py")
		return exec.Command(o.Python, append([]string{path}, args...)...),
			errors.Join(os.WriteFile(path, script, 0o600), os.WriteFile(filepath.Join(dir, "harness.py"), pythonHarness, 0o600))
	}
}

// CUDA gives the command of a program in CUDA C++, which may include harness.cuh.
func CUDA(program []byte, flags ...string) func(dir string, o Options) (*exec.Cmd, error) {
	return func(dir string, _ Options) (*exec.Cmd, error) {
		path := filepath.Join(dir, "peer")
		if err := errors.Join(os.WriteFile(path+".cu", program, 0o600), os.WriteFile(filepath.Join(dir, "harness.cuh"), cudaHarness, 0o600)); err != nil {
			return nil, err
		}
		args := append([]string{"-O3", "-arch=native", "-o", path, path + ".cu"}, flags...)
		if out, err := exec.Command("nvcc", args...).CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%w\n%s", err, out)
		}
		return exec.Command(path), nil
	}
}

// A peer is a [Peer] that has been started.
type peer struct {
	Peer
	processes []*process
	ready     sync.WaitGroup // done once all of them wait, or have failed

	micros map[string]float64
	err    error
}

type process struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
	err    error
}

func startPeers(all []Peer, dir string, cases []*benchmark, o Options) (peers []*peer) {
	var names []string
	for _, c := range cases {
		names = append(names, c.Name)
	}
	for _, spec := range all {
		share := len(names)
		if spec.Slow {
			if !o.Slow {
				continue
			}
			share = (share + slowProcesses - 1) / slowProcesses
		}
		p := &peer{Peer: spec}
		peers = append(peers, p)
		for names := range slices.Chunk(names, share) {
			pr := &process{}
			p.processes = append(p.processes, pr)
			p.ready.Go(func() { pr.err = pr.start(spec, dir, names, o) })
		}
	}
	return peers
}

func (p *process) start(spec Peer, parent string, names []string, o Options) error {
	dir, err := os.MkdirTemp(parent, "")
	if err != nil {
		return err
	}
	if p.cmd, err = spec.Command(dir, o); err != nil {
		return err
	}
	p.cmd.Args, p.cmd.Stderr = append(p.cmd.Args, names...), &p.stderr
	if p.in, err = p.cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := p.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := p.cmd.Start(); err != nil {
		return err
	}
	p.out = bufio.NewReader(out)
	if line, _ := p.out.ReadString('\n'); line != "ready\n" {
		return errors.Join(errors.New("it did not start"), p.wait())
	}
	return nil
}

func (p *process) wait() error {
	if err := errors.Join(p.in.Close(), p.cmd.Wait()); err != nil {
		const shown = 1000 // bytes
		return fmt.Errorf("%w\n%s", err, p.stderr.Bytes()[max(p.stderr.Len()-shown, 0):])
	}
	return nil
}

// times lets a process that is ready go on, and gives what it prints.
func (p *process) times() (string, error) {
	if p.err != nil {
		return "", p.err
	}
	_, unsent := io.WriteString(p.in, "\n")
	text, unread := io.ReadAll(p.out)
	return string(text), errors.Join(unsent, unread, p.wait())
}

func (p *peer) measure() {
	p.micros = map[string]float64{}
	for _, pr := range p.processes {
		text, err := pr.times()
		p.err = errors.Join(p.err, err)
		for line := range strings.Lines(text) {
			at := strings.LastIndex(line, "=")
			if t, err := strconv.ParseFloat(strings.TrimSpace(line[at+1:]), 64); err == nil && at > 0 {
				name := line[:at]
				p.micros[name] = better(p.micros[name], t)
			}
		}
	}
}
