// Package core is the runtime behind the public packages: it opens devices, pools their memory, packs
// a launch's arguments, picks the code that fits them, and follows a panic to the arrays that it spoils.
package core
