// Package foreign lets Gander's arrays meet other GPU code in the same process. Gander uses each card's
// primary context, as CUDA's and HIP's runtimes and their libraries do, so addresses mean the same to both.
// On the devices "cpu" and "go" an address is one of the process's own.
//
// Gander checks what it can, but foreign code is as unsafe as C.
package foreign
