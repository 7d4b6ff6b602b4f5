package opencltest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/opencl"
	"github.com/gander-gpu/gander/internal/target/spirv"
)

func init() {
	AddInterpreter("interp-spirv", spirv.Generic, func([]byte) {})
	Add("opencl-checked", func(*opencl.Abilities) {})
	Add("opencl-gpu", func(a *opencl.Abilities) { a.CPU = false })
	Add("opencl-bare", func(a *opencl.Abilities) {
		a.Features &^= spirv.Subgroups | spirv.ExactDivision | spirv.ExtendedAtomics
		a.CPU, a.USM, a.Progress = false, false, false
	})
}

// Add adds a kind of device that has only the abilities that limit leaves. It is for init functions.
func Add(name string, limit func(*opencl.Abilities)) {
	core.AddDriver(name, func(index int) (device.Device, error) {
		dev, err := opencl.OpenAs(index, limit)
		return checked{dev}, err
	})
}

type checked struct{ device.Device }

func (d checked) Load(code []byte) (device.Kernel, error) {
	if err := validate(code); err != nil {
		return nil, err
	}
	return d.Device.Load(code)
}

// validate runs $GANDER_SPIRV_VAL, if that is set, on a module.
func validate(module []byte) error {
	validator := os.Getenv("GANDER_SPIRV_VAL")
	if validator == "" {
		return nil
	}
	// The validator's rules for OpenCL allow no extension, so 64-bit atomics and subgroups get only SPIR-V's.
	const int64Atomics = "OpCapability 12\n"
	environment := "opencl2.1"
	if minor := module[5]; minor > 0 || strings.Contains(spirv.Text(module), int64Atomics) {
		environment = fmt.Sprint("spv1.", minor)
	}
	cmd := exec.Command(validator, "--target-env", environment, "-")
	cmd.Stdin = bytes.NewReader(module)
	if log, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("spirv-val: %w\n%s", err, log)
	}
	return nil
}
