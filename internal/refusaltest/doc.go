// Package refusaltest pins the whole text of each reason for which the compiler refuses a kernel. It
// holds only tests: the kernels are in the files named *_kernels_test.go, and the texts in the others.
package refusaltest
