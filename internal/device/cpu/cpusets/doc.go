// Package cpusets lets tests and benchmarks open the cpu device once for each instruction set, side by
// side. Importing it adds the devices "avx2" and "avx512".
package cpusets
