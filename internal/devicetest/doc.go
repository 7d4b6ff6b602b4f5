// Package devicetest is the test suite that every device must pass. It holds only tests, one topic a
// file, and a back end joins it with one line in devices_test.go.
//
// Expected values come from plain Go on the host or from literals, never from Gander. Set
// GANDER_TEST_DEVICES to a list such as "go,cuda" to test only those devices, and to fail if one is
// absent.
package devicetest
