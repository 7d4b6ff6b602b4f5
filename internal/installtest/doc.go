// Package installtest publishes the checkout as a module, on this machine alone, and gets, builds and runs
// it as a user would. That builds Gander anew, so the tests run only with the flag -outside.
package installtest
