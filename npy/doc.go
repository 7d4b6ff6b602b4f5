// Package npy loads and saves arrays in NumPy's formats: .npy for one array, and .npz for several.
//
// The element type that is asked for must be the file's; nothing is converted silently. Booleans, integers,
// floats and complex numbers go by their size, so NumPy's int64 is Go's int64 or int, and its float16 is
// num.Float16. A Go array, such as [3]float32, stands for the last axes. A struct stands for a structured
// type: each of its fields takes the one of that name, apart from case and underscores, or the one that a tag
// such as `npy:"x"` names. The file's other fields are skipped.
//
// NumPy saves the bfloat16 and 8-bit floats of ml_dtypes as bytes of no type, and so does this package.
// The file then does not say which 8-bit format it holds, as a safetensors file would.
//
// Data passes between file and device a few megabytes at a time. A pickle is never loaded.
package npy
