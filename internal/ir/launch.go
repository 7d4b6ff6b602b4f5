package ir

// A launch hands a kernel one block of arguments. It begins with these 8-byte words.
const (
	ExtentArg  = 0  // the range's size on each of the three axes
	JournalArg = 24 // the address of the journal, where panics and printed lines go
	SlotArg    = 32 // the launch's number in the journal
	TablesArg  = 40 // the address of the kernel's constant tables
	// FirstArg is where the kernel's parameters begin, laid out as the fields of a Go struct. After
	// them come the values that the host derives from them.
	FirstArg = 48
)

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
