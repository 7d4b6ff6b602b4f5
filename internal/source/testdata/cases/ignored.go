//go:build ignore

package main

func plain() {}
