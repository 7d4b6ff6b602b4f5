//go:build special

package main

var level = 1

func min(a, b int) int { return a }
