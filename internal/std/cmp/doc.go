// Package cmp is what cmp means inside a kernel. It has the whole of the standard package.
package cmp
