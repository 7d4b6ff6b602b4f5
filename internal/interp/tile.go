package interp

import (
	"bytes"
	"fmt"
	"math"

	"github.com/gander-gpu/gander/internal/intrinsic"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/simt"
)

// This file models NVIDIA's instructions as the PTX manual defines them, element by element, and shares
// no code with their portable bodies.

// operands are those of one lane.
type operands [10]uint64

// meet gives the operands that each lane of the subgroup has for v.
func (t *thread) meet(v *ir.Value) (lanes [ir.SubgroupSize]operands) {
	all := simt.Shared[operands](t.item, 0, t.item.Grid.Group[2])
	for i, a := range v.Args {
		all[t.item.LocalIndex][i] = t.get(a)
	}
	if t.item.Ballot(uintptr(v.ID)<<8, true) != math.MaxUint32 {
		panic(fmt.Sprintf("interp: %v at %v without all lanes", v.Op, v.Pos))
	}
	copy(lanes[:], all[t.item.LocalIndex&^(ir.SubgroupSize-1):])
	t.item.Ballot(uintptr(v.ID)<<8, true)
	return lanes
}

// place gives what the manual calls a lane's groupID and threadID_in_group.
func (t *thread) place() (group, member int) {
	return t.item.LocalIndex % ir.SubgroupSize / 4, t.item.LocalIndex % 4
}

// loadMatrices is ldmatrix.x4: lanes 8·i to 8·i+7 give the rows of matrix i.
func (t *thread) loadMatrices(v *ir.Value) {
	lanes := t.meet(v)
	group, member := t.place()
	for i, result := range v.Results {
		element := func(row, column int) uint64 {
			if v.Imm != 0 {
				row, column = column, row
			}
			return load(aligned(v, lanes[8*i+row][0], ir.VectorSize)+2*uint64(column), 2)
		}
		t.values[result.ID] = element(group, 2*member) | element(group, 2*member+1)<<16
	}
}

// multiplyTiles is mma.m16n8k16.row.col. Like the hardware, it rounds only the whole sum, toward zero.
func (t *thread) multiplyTiles(v *ir.Value) {
	lanes := t.meet(v)
	element := func(line, k, register int) float64 {
		bits := uint16(lanes[4*line+k%8/2][register] >> (16 * (k % 2)))
		if v.Op == ir.MultiplyF16 {
			return float64(intrinsic.F16ToF32(bits))
		}
		return float64(math.Float32frombits(uint32(bits) << 16))
	}
	group, member := t.place()
	for i, result := range v.Results {
		row, column := group+8*(i/2), 2*member+i%2
		sum := float64(math.Float32frombits(uint32(t.get(v.Args[6+i]))))
		for k := range 16 {
			sum += element(row%8, k, row/8+2*(k/8)) * element(column, k, 4+k/8)
		}
		const belowFloat32 = 1<<29 - 1
		t.values[result.ID] = uint64(math.Float32bits(float32(math.Float64frombits(math.Float64bits(sum) &^ belowFloat32))))
	}
}

// pendingCopy is a CopyAsync that no Await has waited for.
type pendingCopy struct {
	to, from []byte
	batch    int
}

// copyAsync spoils its destination at once and fills it as late as it may, so that a missing wait shows.
func (t *thread) copyAsync(v *ir.Value) {
	c := pendingCopy{memory(aligned(v, t.get(v.Args[0]), v.Imm), v.Imm), memory(aligned(v, t.get(v.Args[1]), v.Imm), v.Imm), t.batches}
	copy(c.to, bytes.Repeat([]byte{0xff}, len(c.to)))
	t.copies = append(t.copies, c)
}

func (t *thread) await(pending int) {
	for t.batches++; len(t.copies) > 0 && t.copies[0].batch < t.batches-pending; t.copies = t.copies[1:] {
		copy(t.copies[0].to, t.copies[0].from)
	}
}
