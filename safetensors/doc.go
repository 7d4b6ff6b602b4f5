// Package safetensors loads and saves named arrays in the safetensors format, as PyTorch, JAX and NumPy
// programs exchange them.
//
// The element type that is asked for must be the file's; nothing is converted silently. The format has
// booleans, integers, float32, float64, complex64, and of package num Float16, BFloat16, Float8E5M2 and
// Float8E4M3FN, which it calls F8_E4M3. A Go array, such as [3]float32, stands for the last axes.
//
// Data passes between file and device a few megabytes at a time.
package safetensors
