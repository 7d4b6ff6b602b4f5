package ir

// A launch hands a kernel one block of arguments. It begins with these 8-byte words.
const (
	ExtentArg  = 0  // the range's size on each of the three axes
	JournalArg = 24 // the address of the journal, where panics and printed lines go
	SlotArg    = 32 // the launch's number in the journal
	TablesArg  = 40 // the address of the kernel's constant tables
	LayoutArg  = 48 // Aliased and Unaligned
	// FirstArg is where the kernel's parameters begin, laid out as the fields of a Go struct. After
	// them come the values that the host derives from them.
	FirstArg = 56
)

// Aliased is the bit of LayoutArg which says that an array that the kernel may write is also another of
// its arguments. Only the host reads that word.
const Aliased = 1

// Unaligned gives the bit of LayoutArg that is set if the array at an offset in the arguments does not
// begin at a multiple of VectorSize. Arrays that are far apart there may share a bit.
func Unaligned(offset int64) uint64 {
	const sliceSize, bits = 24, 62
	return Aliased << 1 << (offset / sliceSize % bits)
}

// VectorSize is the most bytes that one Load or Store moves.
const VectorSize = 16

// The journal is an array of 8-byte words, all zero while nothing has happened but for JournalSignal.
const (
	JournalSignal = 0 // the address of a word that the host can read, which an item sets when it writes here
	PanicCursor   = 1 // the number of words claimed in the log of panics
	PrintCursor   = 2 // and in that of printed lines
	// JournalSlots begins one word a launch: the complement of item<<SiteBits | site, for the lowest item that panicked.
	JournalSlots = 4
	SlotCount    = 1024
	// A record of a log is a header, slot<<32 | site<<SiteBits | words, then the item, then the operands.
	PanicLog     = JournalSlots + SlotCount
	PanicLogSize = 1 << 17
	PrintLog     = PanicLog + PanicLogSize
	PrintLogSize = 1 << 20
	JournalSize  = PrintLog + PrintLogSize
	SiteBits     = 16
)

// ExchangeMemory is the Imm of a SharedBase that is not the launch's shared memory, but a block of
// Func.Exchange bytes that the kernel declares itself: 8-aligned and uninitialised.
const ExchangeMemory = 1

// SubgroupSize is the number of lanes in a subgroup, on every device.
const SubgroupSize = 32

// Extent gives the size of the range on one axis.
func (b *Builder) Extent(axis int) *Value { return b.Length(ExtentArg + 8*int64(axis)) }

// Length reads an argument that is never negative.
func (b *Builder) Length(offset int64) *Value {
	v := b.Arg(I64, offset)
	v.Zero |= 1 << 63
	return v
}

// ID gives one of the item's coordinates: op is Item, GroupID, LocalID, GroupSize or LocalIndex.
func (b *Builder) ID(op Op, axis int) *Value { return b.Pure(op, I64, 0, uint64(axis)) }
