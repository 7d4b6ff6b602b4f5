// Package profile collects what a device spent its time on. Timed spans come in; a table, and a trace in
// the Trace Event Format that Perfetto opens, go out.
package profile
