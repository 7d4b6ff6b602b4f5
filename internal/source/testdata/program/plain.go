//go:build !special

package main

const level = 1
