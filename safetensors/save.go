package safetensors

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/datafile"
	"github.com/gander-gpu/gander/internal/safefile"
)

// Save writes arrays, views and expressions under their names, with metadata, which may be nil.
// Expressions are evaluated one at a time, each in scratch memory on its device.
//
// If Save fails, a file that was at path is left whole: the new one is written beside it, and then takes its
// place and its permissions. A symbolic link is followed.
func Save(path string, tensors map[string]array.AnyExpr, metadata map[string]string) (err error) {
	defer func() { err = datafile.Failure("safetensors: save", path, err) }()
	entries, err := arrange(tensors)
	if err != nil {
		return err
	}
	header, err := formatHeader(entries, metadata)
	if err != nil {
		return err
	}
	return safefile.Write(path, func(w io.Writer) error {
		if _, err := w.Write(header); err != nil {
			return err
		}
		for _, e := range entries {
			if err := e.source.Stream(w); err != nil {
				return fmt.Errorf("tensor %q: %w", e.name, err)
			}
		}
		return nil
	})
}

// entry is a tensor that is being saved.
type entry struct {
	Dtype   string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`

	name   string
	source *datafile.Source
}

// arrange puts the widest types first, so that each is aligned for readers that map the file into memory.
func arrange(tensors map[string]array.AnyExpr) ([]*entry, error) {
	var entries []*entry
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		if name == metadataKey || !utf8.ValidString(name) {
			return nil, fmt.Errorf("%q cannot name a tensor: use UTF-8, and not %s", name, metadataKey)
		}
		e := &entry{name: name}
		var err error
		if e.source, err = datafile.NewSource(tensors[name]); err == nil {
			e.Dtype, err = dtypeOf(e.source.Type)
		}
		if err != nil {
			return nil, fmt.Errorf("tensor %q: %w", name, err)
		}
		e.Shape = append([]int{}, e.source.Shape...) // nil would be null
		entries = append(entries, e)
	}
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(b.source.Type.Size, a.source.Type.Size) })
	var end int64
	for _, e := range entries {
		e.Offsets = [2]int64{end, end + int64(e.source.Bytes)}
		end = e.Offsets[1]
	}
	return entries, nil
}

// formatHeader gives all that precedes the data, padded with spaces to align it.
func formatHeader(entries []*entry, metadata map[string]string) ([]byte, error) {
	members := map[string]any{}
	for _, e := range entries {
		members[e.name] = e
	}
	for key, value := range metadata {
		if !utf8.ValidString(key) || !utf8.ValidString(value) {
			return nil, fmt.Errorf("the metadata under %q is not UTF-8", key)
		}
		members[metadataKey] = metadata
	}
	source, err := json.Marshal(members)
	if err != nil {
		return nil, err
	}
	for len(source)%8 != 0 {
		source = append(source, ' ')
	}
	if len(source) > maxHeader {
		return nil, fmt.Errorf("the names and metadata take %d bytes, and the format allows %d", len(source), maxHeader)
	}
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(source))), source...), nil
}
