package x86

import (
	"encoding/binary"
	"errors"

	"github.com/gander-gpu/gander/internal/target/x86/gang"
)

// Program is a compiled kernel: one routine, and perhaps a second that is better for short rows.
type Program struct{ Routines []Routine }

// Routine is a function that runs the units of a [gang.Call]. It is called with the address of the first
// of a ring of frames in RBX, each set to resume at the entry. It uses no stack, keeps no register but RSP,
// and leaves MXCSR alone.
type Routine struct {
	Header
	Code []byte // to be placed at a multiple of 64 bytes
}

// Header describes a routine.
type Header struct {
	gang.Plan
	Entry      int64 // an offset in the code
	FrameBytes int64 // a multiple of 64
	CodeBytes  int64
	Streamed   int64 // the bytes that an item stores in ways that can bypass the caches
}

func (p Program) encode() (data []byte, err error) {
	for _, r := range p.Routines {
		if data, err = binary.Append(data, binary.LittleEndian, r.Header); err != nil {
			return nil, err
		}
		data = append(data, r.Code...)
	}
	return data, nil
}

// Decode reads what [Target.Emit] wrote. The routines refer to data.
func Decode(data []byte) (Program, error) {
	var p Program
	for len(data) > 0 || p.Routines == nil {
		var h Header
		n, err := binary.Decode(data, binary.LittleEndian, &h)
		if err != nil || h.Entry < 0 || h.Entry >= h.CodeBytes || h.CodeBytes > int64(len(data)-n) || h.Lanes < 1 || h.Gangs < 1 {
			return Program{}, errors.New("x86: not a compiled kernel")
		}
		p.Routines = append(p.Routines, Routine{h, data[n:][:h.CodeBytes]})
		data = data[n:][h.CodeBytes:]
	}
	return p, nil
}
