package core

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/ir"
)

// journal is the device memory in which items record their panics and what they print.
type journal struct {
	*block
	signal
	prints bool // it has room for printed lines

	// While a stream has it, the ledger's lock guards these.
	claimed uint64 // slots
	users   int    // the stream, and the work that is not settled
}

// signal is a word that an item sets when it writes in a journal. It lasts as long as the device.
type signal struct {
	onDevice device.Address
	onHost   *uint64
}

// journalStock holds empty journals.
type journalStock struct {
	mu      sync.Mutex
	idle    map[bool][]*journal // by whether they have room for printed lines
	signals []signal
}

func wordBytes(words []uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
}

func byteWords(bytes []byte) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(bytes))), len(bytes)/8)
}

func (j *journal) size() int64 {
	if j.prints {
		return 8 * ir.JournalSize
	}
	return 8 * ir.PrintLog
}

func (p *processor) takeJournal(prints bool) (*journal, error) {
	t := &p.journals
	t.mu.Lock()
	idle := t.idle[prints]
	j := pop(&idle)
	t.idle[prints] = idle
	t.mu.Unlock()
	if j != nil {
		return j, nil
	}
	j = &journal{prints: prints}
	var err error
	if j.block, err = p.allocateOwn(j.size()); err != nil {
		return nil, err
	}
	if j.signal, err = p.takeSignal(); err != nil {
		j.release()
		return nil, err
	}
	header := wordBytes([]uint64{uint64(j.onDevice)})
	defer runtime.KeepAlive(header)
	return j, p.onLane(func(q device.Queue) error {
		return errors.Join(q.Zero(j.address, j.size()), q.Upload(j.address+8*ir.JournalSignal, header))
	})
}

func (p *processor) takeSignal() (signal, error) {
	const batch = 64
	t := &p.journals
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.signals) == 0 {
		address, words, err := p.driver.Signals(batch)
		if err != nil {
			return signal{}, p.wrap(err)
		}
		for i := range words {
			t.signals = append(t.signals, signal{address + device.Address(8*i), &words[i]})
		}
	}
	s := t.signals[0]
	t.signals = t.signals[1:]
	return s, nil
}

// release gives the idle journals' memory to the pool.
func (t *journalStock) release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, list := range t.idle {
		for _, j := range list {
			j.release()
			t.signals = append(t.signals, j.signal)
		}
	}
	clear(t.idle)
}

// returnJournal takes back a journal that no launch is writing.
func (p *processor) returnJournal(j *journal) error {
	if err := p.emptyJournal(j); err != nil {
		return err
	}
	t := &p.journals
	t.mu.Lock()
	defer t.mu.Unlock()
	t.idle[j.prints] = append(t.idle[j.prints], j)
	return nil
}

func (p *processor) emptyJournal(j *journal) error {
	if !j.written() {
		return nil
	}
	err := p.onLane(func(q device.Queue) error { return q.Zero(j.address+8*ir.PanicCursor, j.size()-8*ir.PanicCursor) })
	atomic.StoreUint64(j.onHost, 0)
	return err
}

func (j *journal) written() bool { return atomic.LoadUint64(j.onHost) != 0 }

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

// readJournal gives the entries of the launches that are done. Later ones may be running, and then what
// it gives of theirs, which lies after all that, means nothing.
func (p *processor) readJournal(j *journal) (*entries, error) {
	var errs []error
	words := func(at, n uint64) []uint64 {
		w := make([]uint64, n)
		errs = append(errs, p.download(wordBytes(w), j.address+device.Address(8*at)))
		return w
	}
	head := words(0, ir.PanicLog)
	e := &entries{
		slots:   head[ir.JournalSlots:],
		panics:  records(words(ir.PanicLog, min(head[ir.PanicCursor], ir.PanicLogSize))),
		prints:  records(words(ir.PrintLog, min(head[ir.PrintCursor], ir.PrintLogSize))),
		dropped: head[ir.PrintCursor] > ir.PrintLogSize,
	}
	return e, errors.Join(errs...)
}

func records(log []uint64) map[uint64][]record {
	bySlot := map[uint64][]record{}
	for len(log) > 0 {
		slot, site, n := log[0]>>32, uint16(log[0]>>ir.SiteBits), int(uint16(log[0]))
		if n < 2 || n > len(log) {
			break
		}
		bySlot[slot] = append(bySlot[slot], record{int(site), log[1], log[2:n]})
		log = log[n:]
	}
	return bySlot
}

// report prints the lines of the launch that had a slot, and gives its panic, if any.
func (p *processor) report(e *entries, slot uint64, k *variant) *PanicError {
	lines := e.prints[slot]
	slices.SortStableFunc(lines, func(a, b record) int { return cmp.Compare(a.item, b.item) })
	var text strings.Builder
	for _, r := range lines {
		text.WriteString(k.Sites[r.site].Message.Text(r.operands, k.text))
	}
	if e.dropped && len(lines) > 0 {
		fmt.Fprintf(&text, "gander: kernel %s may have lost lines, as more than %d MiB were waiting; print less, or call Sync more often\n", k.name, 8*ir.PrintLogSize>>20)
	}
	p.print(text.String())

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
