// Package compare is the body of the program that package batch builds. It runs each random kernel on
// the go device and on the devices named on the command line, and reports where they differ: in any
// bit of any array, all NaNs being alike, or in a panic's place, item or message. A refusal is a
// failure too.
package compare
