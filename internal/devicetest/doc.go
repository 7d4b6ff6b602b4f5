// Package devicetest is the test suite that every device must pass. It holds only tests, one topic a
// file, which run on each device that package testdevice lists.
//
// Expected values come from plain Go on the host or from literals, never from Gander.
package devicetest
