package arraytext

import (
	"slices"
	"strings"

	"github.com/gander-gpu/gander/internal/fuse"
)

const (
	// Edge is the number of coordinates that are shown at each end of a shortened axis.
	Edge = 3

	maxWhole  = 1000 // elements
	lineWidth = 75
	ellipsis  = "..."
)

// Shortens reports whether only the ends of an axis are shown.
func Shortens(shape []int, axis int) bool {
	return fuse.Count(shape) > maxWhole && shape[axis] > 2*Edge
}

// Arrange lays out the words of the elements that are shown, which are in row-major order.
func Arrange(shape []int, words []string) string {
	switch {
	case len(words) == 0:
		return "[]"
	case len(shape) == 0:
		return strings.TrimSpace(words[0])
	}
	return block(shape, 0, words)
}

// block lays out the axes from the given one on, for a place after that many brackets.
func block(shape []int, axis int, words []string) string {
	n, last := shape[axis], axis == len(shape)-1
	if Shortens(shape, axis) {
		n = 2 * Edge
	}
	var parts []string
	for part := range slices.Chunk(words, len(words)/n) {
		if last {
			parts = append(parts, part[0])
		} else {
			parts = append(parts, block(shape, axis+1, part))
		}
	}
	if n < shape[axis] {
		parts = slices.Insert(parts, Edge, ellipsis)
	}
	indent := strings.Repeat(" ", axis+1)
	if last {
		parts = wrap(parts, lineWidth-2*len(shape))
	}
	return "[" + strings.Join(parts, strings.Repeat("\n", max(len(shape)-1-axis, 1))+indent) + "]"
}

// wrap fills lines of at most the given width, and of at least one word.
func wrap(words []string, width int) []string {
	lines := []string{words[0]}
	for _, word := range words[1:] {
		if line := &lines[len(lines)-1]; len(*line)+1+len(word) <= width {
			*line += " " + word
		} else {
			*line = strings.TrimRight(*line, " ")
			lines = append(lines, word)
		}
	}
	return lines
}
