// Package filetest helps the tests of packages that read and write files.
package filetest
