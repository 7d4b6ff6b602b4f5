// Package manualtest holds the Markdown pages to the code: their Go is taken from code that tests run, the
// names that they give exist, and their links lead somewhere.
package manualtest
