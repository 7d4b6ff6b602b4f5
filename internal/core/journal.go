package core

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/ir"
)

// journal is the device memory in which items record their panics and what they print.
type journal struct {
	address device.Address
	signal  *uint64
}

func wordBytes(words []uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
}

func (d *Device) newJournal() (*journal, error) {
	address, err := d.allocate(8 * ir.JournalSize)
	if err != nil {
		return nil, err
	}
	signal, words, err := d.driver.Signals(1)
	if err != nil {
		return nil, d.wrap(err)
	}
	if err = d.driver.Zero(address, 8*ir.JournalSize); err == nil {
		err = d.driver.Upload(address+8*ir.JournalSignal, wordBytes([]uint64{uint64(signal)}))
	}
	return &journal{address, &words[0]}, d.wrap(err)
}

func (j *journal) written() bool { return atomic.LoadUint64(j.signal) != 0 }

// record is an entry of one of a journal's logs.
type record struct {
	site     int
	item     uint64
	operands []uint64
}

// entries is what a journal held.
type entries struct {
	slots          []uint64
	panics, prints map[uint64][]record // by slot
	dropped        bool                // there were more printed lines than it holds
}

// take reads a journal that no launch is writing, and empties it.
func (j *journal) take(m device.Memory) (*entries, error) {
	var errs []error
	words := func(at, n uint64) []uint64 {
		w, address := make([]uint64, n), j.address+device.Address(8*at)
		if n > 0 {
			errs = append(errs, m.Download(wordBytes(w), address), m.Zero(address, int64(8*n)))
		}
		return w
	}
	head := append([]uint64{0}, words(1, ir.PanicLog-1)...)
	e := &entries{
		slots:   head[ir.JournalSlots:],
		panics:  records(words(ir.PanicLog, min(head[ir.PanicCursor], ir.PanicLogSize))),
		prints:  records(words(ir.PrintLog, min(head[ir.PrintCursor], ir.PrintLogSize))),
		dropped: head[ir.PrintCursor] > ir.PrintLogSize,
	}
	atomic.StoreUint64(j.signal, 0)
	return e, errors.Join(errs...)
}

func records(log []uint64) map[uint64][]record {
	bySlot := map[uint64][]record{}
	for len(log) > 0 && log[0] != 0 {
		slot, site, n := log[0]>>32, uint16(log[0]>>ir.SiteBits), uint16(log[0])
		bySlot[slot] = append(bySlot[slot], record{int(site), log[1], log[2:n]})
		log = log[n:]
	}
	return bySlot
}

// report prints the lines of the launch that had a slot, and gives its panic, if any.
func (d *Device) report(e *entries, slot uint64, k *variant) *PanicError {
	lines := e.prints[slot]
	slices.SortStableFunc(lines, func(a, b record) int { return cmp.Compare(a.item, b.item) })
	var text strings.Builder
	for _, r := range lines {
		text.WriteString(k.Sites[r.site].Message.Text(r.operands, k.text))
	}
	if e.dropped && len(lines) > 0 {
		fmt.Fprintf(&text, "gander: kernel %s may have lost lines, as more than %d MiB were waiting; print less, or call Sync more often\n", k.name, 8*ir.PrintLogSize>>20)
	}
	d.print(text.String())

	if e.slots[slot] == 0 {
		return nil
	}
	item, site := ^e.slots[slot]>>ir.SiteBits, &k.Sites[uint16(^e.slots[slot])]
	err := &PanicError{Kernel: k.name, File: site.File, Line: site.Line, Item: int(item), Message: site.Message.Format}
	// If a flood of panics has filled the log, the message goes without its operands.
	if i := slices.IndexFunc(e.panics[slot], func(r record) bool { return r.item == item }); i >= 0 {
		err.Message = site.Message.Text(e.panics[slot][i].operands, k.text)
	}
	return err
}

// text reads a string that an item has named. All strings of a kernel are constants, in its tables.
func (k *variant) text(address, n uint64) string {
	offset := address - uint64(k.tables)
	if size := uint64(len(k.Tables)); offset > size || n > size-offset {
		return ""
	}
	return string(k.Tables[offset : offset+n])
}
