// Package vet finds, before a program runs, what Gander would refuse or get wrong in it.
//
// Its [Analyzer] is what "gander vet" runs. Add it to any driver of golang.org/x/tools/go/analysis.
package vet
