// Package math is what math means inside a kernel. The constants and the exact functions give the
// standard package's bits. The elementary functions are those of package num, because Go's own
// differ between processors.
package math
