// Package probe is the check that a device passes before its first use: one small kernel, with the
// operations that drivers most often get wrong, and the answers that Go gives to them.
package probe
