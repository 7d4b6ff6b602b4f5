package safetensors

import (
	"fmt"

	"github.com/gander-gpu/gander/internal/datafile"
)

// dtypes has the format's types that a device can hold. Its others can be listed, and not loaded.
var dtypes = map[string]datafile.Type{
	"BOOL":    {Kind: datafile.Bool, Size: 1},
	"I8":      {Kind: datafile.Int, Size: 1},
	"I16":     {Kind: datafile.Int, Size: 2},
	"I32":     {Kind: datafile.Int, Size: 4},
	"I64":     {Kind: datafile.Int, Size: 8},
	"U8":      {Kind: datafile.Uint, Size: 1},
	"U16":     {Kind: datafile.Uint, Size: 2},
	"U32":     {Kind: datafile.Uint, Size: 4},
	"U64":     {Kind: datafile.Uint, Size: 8},
	"F8_E4M3": {Kind: datafile.E4M3FN, Size: 1},
	"F8_E5M2": {Kind: datafile.E5M2, Size: 1},
	"BF16":    {Kind: datafile.BFloat16, Size: 2},
	"F16":     {Kind: datafile.Float, Size: 2},
	"F32":     {Kind: datafile.Float, Size: 4},
	"F64":     {Kind: datafile.Float, Size: 8},
	"C64":     {Kind: datafile.Complex, Size: 8},
}

func typeOf(dtype string) datafile.Type {
	if t, known := dtypes[dtype]; known {
		return t
	}
	return datafile.Type{Kind: datafile.Foreign, Name: dtype}
}

func dtypeOf(t datafile.Type) (string, error) {
	for dtype, known := range dtypes {
		if known.Kind == t.Kind && known.Size == t.Size {
			return dtype, nil
		}
	}
	if t.Kind == datafile.E4M3 {
		return "", fmt.Errorf("the format has no %v: its F8_E4M3 is num.Float8E4M3FN, which array.Convert makes", t)
	}
	return "", fmt.Errorf("the format has no %v: convert it, or save it with package npy", t)
}
