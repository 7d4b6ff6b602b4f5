//go:build !race

package simt

const raceEnabled = false

func (*token) release() {}

func (*token) acquire() {}

func unordered(f func()) { f() }
