// Package safefile writes a file so that a failure, or a crash, leaves the old one whole.
package safefile
