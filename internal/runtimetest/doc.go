// Package runtimetest tests streams, graphs, memory, foreign code and the profiler on every device.
// Its flag -soak says how long many goroutines use one device at once.
package runtimetest
