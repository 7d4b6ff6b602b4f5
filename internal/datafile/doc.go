// Package datafile is what the formats of array files share.
//
// A format parses its header into a [Layout]. [Load] checks that against the Go type that the user asked
// for, and streams the bytes to a device; a [Source] streams an array the other way.
package datafile
