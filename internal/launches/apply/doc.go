// Package apply has the kernels into which tools compile a function that is given to package array.
// They stand in for those that array assembles as it runs.
package apply
