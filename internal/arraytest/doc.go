// Package arraytest holds package array to a model in plain Go, on each device that package testdevice
// lists. Its tests are that suite; the rest is the model and the random arrays that they draw.
package arraytest
