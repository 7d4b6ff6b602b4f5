package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gander-gpu/gander/internal/core"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "devices",
		Short: "List this machine's devices, and say why others are missing",
		Args:  cobra.NoArgs,
		RunE:  func(c *cobra.Command, _ []string) error { return listDevices(c.OutOrStdout()) },
	})
}

// untried says which back ends have never met the hardware that they are for.
var untried = map[string]string{"hip": "hip has not run on real hardware; run gander selftest before you rely on it"}

func listDevices(w io.Writer) error {
	var out strings.Builder
	for _, found := range core.Survey() {
		if found.Device == nil {
			fmt.Fprintf(&out, "%s: missing\n", found.Name)
			field(&out, "why", found.Err.Error())
			field(&out, "note", untried[found.Name])
		} else {
			describe(&out, found.Device)
			if err := found.Device.Trusted(); err != nil {
				field(&out, "unusable", err.Error())
			}
			if err := found.Device.Close(); err != nil {
				field(&out, "error", err.Error())
			}
		}
		out.WriteString("\n")
	}
	dev, err := core.Open("")
	if err != nil {
		fmt.Fprintf(&out, "Open(\"\") fails: %v\n", err)
	} else {
		fmt.Fprintf(&out, "Open(\"\") gives %s.\n", dev.Name())
		_ = dev.Close() // it has done nothing
	}
	_, err = io.WriteString(w, out.String())
	return err
}

func describe(out *strings.Builder, dev *core.Device) {
	info := dev.Info()
	fmt.Fprintf(out, "%s: %s\n", dev.Name(), info.Model)
	field(out, "driver", info.Driver)
	field(out, "code", dev.TargetName())
	field(out, "memory", fmt.Sprintf("%.1f GiB, and %d KiB of shared memory a group", float64(info.Memory)/(1<<30), info.MaxShared>>10))
	field(out, "abilities", strings.Join(append(dev.Abilities(), info.Notes...), "\n"))
	kind, _, _ := strings.Cut(dev.Name(), ":")
	field(out, "note", untried[kind])
}

// field prints a labelled text, unless it is empty.
func field(out *strings.Builder, label, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintf(out, "  %-10s %s\n", label, strings.TrimSpace(line))
		label = ""
	}
}
