package main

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
)

var (
	//go:embed peers.py
	pythonSource []byte
	//go:embed peers.cu
	cubSource []byte
)

// A peer is a process that takes the names of cases as its arguments. It checks and warms up those that
// it has, prints "ready" and waits for a line. Then it prints "name=microseconds" for each, in each pass.
type peer struct {
	name  string
	rival bool
	ready chan struct{} // closed once it waits, or has failed

	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer

	micros map[string]float64
	err    error
}

func startPeers(s suite, dir string, cases []*benchmark) (peers []*peer) {
	var names []string
	for _, c := range cases {
		names = append(names, c.name)
	}
	for _, name := range slices.Concat(s.rivals, s.others) {
		if name == "compiled" && !*compiled {
			continue
		}
		p := &peer{name: name, rival: slices.Contains(s.rivals, name), ready: make(chan struct{})}
		peers = append(peers, p)
		go func() {
			defer close(p.ready)
			p.err = p.start(filepath.Join(dir, "peer"+name), names)
		}()
	}
	return peers
}

// build makes the peer's program at a path, and gives its command.
func (p *peer) build(path string) (*exec.Cmd, error) {
	if p.name != "CUB" {
		return exec.Command(*python, path+".py", p.name), os.WriteFile(path+".py", pythonSource, 0o600)
	}
	if err := os.WriteFile(path+".cu", cubSource, 0o600); err != nil {
		return nil, err
	}
	if out, err := exec.Command("nvcc", "-O3", "-arch=native", "-o", path, path+".cu").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, out)
	}
	return exec.Command(path), nil
}

func (p *peer) start(path string, names []string) (err error) {
	if p.cmd, err = p.build(path); err != nil {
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

func (p *peer) wait() error {
	if err := errors.Join(p.in.Close(), p.cmd.Wait()); err != nil {
		return fmt.Errorf("%w\n%s", err, p.stderr.Bytes())
	}
	return nil
}

func (p *peer) measure() {
	if p.err != nil {
		return
	}
	_, unsent := io.WriteString(p.in, "\n")
	text, unread := io.ReadAll(p.out)
	p.err, p.micros = errors.Join(unsent, unread, p.wait()), map[string]float64{}
	for line := range strings.Lines(string(text)) {
		name, number, _ := strings.Cut(strings.TrimSpace(line), "=")
		if t, err := strconv.ParseFloat(number, 64); err == nil {
			p.micros[name] = better(p.micros[name], t)
		}
	}
}
