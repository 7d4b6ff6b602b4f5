package core

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// Has reports whether one of the optional operations is an instruction of the device.
func (d *Device) Has(op ir.Op) bool {
	t := d.driver.Target()
	return t != nil && slices.Contains(t.Abilities().Optional, op)
}

// VectorRegisters gives the number of vector registers and the bytes in each, if Gander itself makes vector
// code for the device. Otherwise it gives zeros.
func (d *Device) VectorRegisters() (count, bytes int) {
	if t, ok := d.driver.Target().(interface{ VectorRegisters() (int, int) }); ok {
		return t.VectorRegisters()
	}
	return 0, 0
}
