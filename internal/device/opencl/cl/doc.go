// Package cl calls OpenCL's C interface, through the system's loader. Its names are those of cl.h and
// cl_ext.h, and its handles are plain addresses.
package cl
