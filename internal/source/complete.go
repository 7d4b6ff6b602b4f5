package source

import (
	"embed"
	"go/ast"
	"go/types"
	"path"
	"slices"
	"strings"
)

// complete reports whether k has registered all its files.
//
// The binary cannot tell: a file that redefines min or float32 may leave no trace in it. But the
// source can, for it holds the directive that embedded it. Gander's own packages may list their
// files, to leave their tests out; a test compares those lists with the directories.
func (k *pkg) complete() bool {
	if _, embedded := k.fsys.(embed.FS); !embedded && !k.origin.Built || k.standIn() || k.own() {
		return len(k.files) > 0
	}
	// Any directive that matches every file could be the one, so each of those must be general.
	found := false
	for _, f := range k.files {
		for _, group := range f.syntax.Comments {
			patterns := EmbedPatterns(group)
			if slices.ContainsFunc(k.files, func(f *file) bool { return !Embeds(patterns, f.name) }) {
				continue
			}
			if !slices.ContainsFunc(patterns, isGeneral) {
				return false
			}
			found = true
		}
	}
	return found
}

// EmbedPatterns lists the patterns of the embed directives in some comments, which may be nil.
func EmbedPatterns(comments ...*ast.CommentGroup) []string {
	var patterns []string
	for _, group := range comments {
		patterns = append(patterns, slices.Concat(directives(group, "embed")...)...)
	}
	return patterns
}

// Embeds reports whether the patterns of an embed directive match a file.
func Embeds(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(strings.TrimPrefix(pattern, "all:"), name) // the go command has accepted it
		return matched
	})
}

// isGeneral reports whether a pattern matches any Go file whatever.
func isGeneral(pattern string) bool {
	return slices.Contains([]string{"*.go", "*.*", "*"}, strings.TrimPrefix(pattern, "all:"))
}

// dropUnlisted serves "go run a.go", which embeds files that it does not build. Those with code in
// the binary were built, and one that redeclares a name of theirs was not. Any other is kept, which
// does no harm unless it gives a name a second meaning or initialises something.
func (p *Program) dropUnlisted(k *pkg, built map[string]bool) *Error {
	certain, doubtful := map[string]bool{}, map[string]bool{}
	for _, f := range k.files {
		if built[f.name] {
			for _, name := range f.names() {
				certain[name] = true
			}
		}
	}
	k.files = slices.DeleteFunc(k.files, func(f *file) bool {
		return !built[f.name] && slices.ContainsFunc(f.names(), func(name string) bool { return certain[name] })
	})
	for _, f := range k.files {
		if built[f.name] {
			continue
		}
		matters := slices.ContainsFunc(f.declarations(), (*decl).isInit)
		for _, name := range f.names() {
			matters = matters || doubtful[name] || types.Universe.Lookup(name) != nil
			doubtful[name] = true
		}
		if matters {
			return p.errorf(f.syntax.Package, "cannot tell whether %s is part of this program; "+
				"build the package (go run .), not a list of its files", f.name)
		}
	}
	return nil
}

// names returns what a file declares in its package's scope.
func (f *file) names() []string {
	var names []string
	for _, d := range f.declarations() {
		for _, id := range d.names() {
			names = append(names, id.Name)
		}
	}
	return names
}
