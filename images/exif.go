package images

import (
	"bytes"
	"encoding/binary"
)

// orientation gives the value of that Exif tag in a file. Like viewers, it takes one that is absent or
// damaged for 1, which means upright.
func orientation(file []byte) int {
	tiff := exifOf(file)
	var order binary.ByteOrder
	switch {
	case len(tiff) < 8:
		return 1
	case string(tiff[:4]) == "II*\x00":
		order = binary.LittleEndian
	case string(tiff[:4]) == "MM\x00*":
		order = binary.BigEndian
	default:
		return 1
	}
	// The first directory is a count and entries, each a tag, a type, a count and a value.
	const orientationTag, shortType, longType, entrySize = 0x0112, 3, 4, 12
	directory := after(tiff, uint64(order.Uint32(tiff[4:])))
	if len(directory) < 2 {
		return 1
	}
	for n, e := order.Uint16(directory), directory[2:]; n > 0 && len(e) >= entrySize; n, e = n-1, e[entrySize:] {
		var value uint32
		switch order.Uint16(e[2:]) {
		case shortType:
			value = uint32(order.Uint16(e[8:]))
		case longType: // against the standard, but some phones write it
			value = order.Uint32(e[8:])
		}
		if order.Uint16(e) == orientationTag && 1 <= value && value <= 8 {
			return int(value)
		}
	}
	return 1
}

// exifOf gives a JPEG or PNG file from the start of its Exif data on, or nil.
func exifOf(file []byte) []byte {
	if rest, ok := bytes.CutPrefix(file, []byte("\x89PNG\r\n\x1a\n")); ok {
		for len(rest) >= 8 { // a chunk is a length, a name, the data and a checksum
			if string(rest[4:8]) == "eXIf" {
				return rest[8:]
			}
			rest = after(rest, 12+uint64(binary.BigEndian.Uint32(rest)))
		}
	}
	if rest, ok := bytes.CutPrefix(file, []byte("\xff\xd8")); ok {
		const fill, startOfScan, app1 = 0xff, 0xda, 0xe1
		for len(rest) >= 4 && rest[0] == 0xff && rest[1] != startOfScan { // a segment is a marker, a length and the data
			if tiff, ok := bytes.CutPrefix(rest[4:], []byte("Exif\x00\x00")); ok && rest[1] == app1 {
				return tiff
			}
			if rest[1] == fill {
				rest = rest[1:]
			} else {
				rest = after(rest, 2+uint64(binary.BigEndian.Uint16(rest[2:])))
			}
		}
	}
	return nil
}

func after(b []byte, n uint64) []byte { return b[min(n, uint64(len(b))):] }
