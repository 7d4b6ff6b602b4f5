package core

import "github.com/gander-gpu/gander/internal/device"

// builtin is how many of the drivers are not those that tests add.
var builtin = len(drivers)

// Kinds names the kinds of device, the fastest first.
func Kinds() []string {
	var kinds []string
	for _, d := range drivers[:builtin] {
		kinds = append(kinds, d.name)
	}
	return kinds
}

// StandIn opens a device whose driver is made from that of d.
func (d *Device) StandIn(driver func(original device.Device) device.Device) (*Device, error) {
	return newDevice(d.name, driver(d.driver))
}
