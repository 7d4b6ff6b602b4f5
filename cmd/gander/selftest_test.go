package main

import (
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/faulty"
	"github.com/gander-gpu/gander/internal/ir"
)

// The scripts have a device that multiplies where it should divide.
func init() {
	core.AddDriver("faulty", func(int) (device.Device, error) { return faulty.Open("Faulty 1.0", ir.FDiv, ir.FMul) })
}
