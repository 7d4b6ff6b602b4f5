package launches

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Silences are the stretches of a package's source that the comment //gander:novet marks: the line that it
// ends, or the function that it documents.
type Silences [][2]token.Pos

// Cover reports whether a place is in one of them.
func (s Silences) Cover(pos token.Pos) bool {
	return slices.ContainsFunc(s, func(stretch [2]token.Pos) bool { return stretch[0] <= pos && pos < stretch[1] })
}

func findSilences(pass *analysis.Pass) Silences {
	var s Silences
	for _, file := range pass.Files {
		lines := pass.Fset.File(file.FileStart)
		for _, group := range file.Comments {
			for _, c := range group.List {
				if isSilence(c) {
					s = append(s, [2]token.Pos{lines.LineStart(lines.PositionFor(c.Pos(), false).Line), c.Pos()})
				}
			}
		}
	}
	for decl := range declaredFuncs(pass) {
		if decl.Doc != nil && slices.ContainsFunc(decl.Doc.List, isSilence) {
			s = append(s, [2]token.Pos{decl.Pos(), decl.End()})
		}
	}
	return s
}

func isSilence(c *ast.Comment) bool { return strings.Fields(c.Text)[0] == "//gander:novet" }
