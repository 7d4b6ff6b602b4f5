package core

import (
	"fmt"

	"github.com/gander-gpu/gander/internal/device"
)

// Finding is a device of this machine, or a kind of device that it lacks.
type Finding struct {
	Name string
	// Device is open, though it may have failed the first-use check. If it is nil, Err says why.
	Device *Device
	Err    error
}

// Survey opens every device, in the order of their kinds. The caller closes them.
func Survey() []Finding {
	var all []Finding
	for _, kind := range drivers[:builtin] {
		var found []Finding
		// Past its last device, or if it has none, a driver gives the same error for every number.
		for index := 0; !endsTwice(found); index++ {
			f := Finding{Name: kind.name}
			if index > 0 {
				f.Name = fmt.Sprint(kind.name, ":", index)
			}
			dev, err := kind.open(index)
			if f.Err = err; err == nil {
				f.Device, f.Err = newDevice(f.Name, dev)
			}
			found = append(found, f)
		}
		all = append(all, found[:max(len(found)-2, 1)]...)
	}
	return all
}

func endsTwice(found []Finding) bool {
	n := len(found)
	return n >= 2 && found[n-1].Err != nil && found[n-2].Err != nil && found[n-1].Err.Error() == found[n-2].Err.Error()
}

// Trusted fails if the device has not passed the first-use check.
func (d *Device) Trusted() error { return trust(d.name, d.driver, false) }

// TargetName names the kind of code that the device runs, if it runs any.
func (d *Device) TargetName() string {
	if t := d.driver.Target(); t != nil {
		return t.Name()
	}
	return ""
}

// Abilities words, for people, what the device has that not all do.
func (d *Device) Abilities() []string {
	_, graphs := d.driver.(device.Capturer)
	_, peers := d.driver.(device.Peer)
	_, sharing := d.driver.(device.Sharer)
	var has []string
	for _, ability := range []struct {
		present bool
		text    string
	}{
		{d.info.Queued, "runs work after the call that gives it has returned"},
		{!d.info.Queued, "runs work on the host's cores, during the call that gives it"},
		{graphs, "launches a graph with one call"},
		{peers, "copies directly from its peers"},
		{sharing, "shares memory and streams with other libraries"},
	} {
		if ability.present {
			has = append(has, ability.text)
		}
	}
	return has
}
