package npy

import (
	"fmt"
	"strconv"
	"strings"
)

// A literal is a Python value, of the kinds that a header holds.
type literal struct {
	kind   literalKind
	text   string
	number int       // 0 or 1 for a boolean
	items  []literal // a dictionary's are keys and values by turns
}

type literalKind uint8

const (
	text literalKind = iota
	number
	boolean
	tuple
	list
	dictionary
)

// maxDepth bounds the recursion. Each level of a structured type takes two.
const maxDepth = 64

// A parser reads Python's notation. After an error it sees only the end of its input.
type parser struct {
	rest string
	err  error
}

func parseLiteral(source string) (literal, error) {
	p := &parser{rest: source}
	l := p.value(0)
	if p.skipSpace(); p.rest != "" {
		p.expected("its end")
	}
	return l, p.err
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.rest, p.err = "", err
	}
}

func (p *parser) expected(what string) { p.fail(fmt.Errorf("expected %s at %.20q", what, p.rest)) }

func (p *parser) skipSpace() { p.rest = strings.TrimLeft(p.rest, " \t\r\n") }

func (p *parser) take(token string) (found bool) {
	p.skipSpace()
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

func (p *parser) value(depth int) literal {
	switch {
	case depth > maxDepth:
		p.fail(fmt.Errorf("it is nested more than %d deep", maxDepth))
		return literal{}
	case p.take("("):
		return p.items(tuple, ")", depth)
	case p.take("["):
		return p.items(list, "]", depth)
	case p.take("{"):
		return p.items(dictionary, "}", depth)
	case p.take("'") || p.take("u'"): // Python 2 wrote the u
		return p.text('\'')
	case p.take(`"`) || p.take(`u"`):
		return p.text('"')
	case p.take("True"):
		return literal{kind: boolean, number: 1}
	case p.take("False"):
		return literal{kind: boolean}
	}
	return p.number()
}

func (p *parser) items(kind literalKind, end string, depth int) literal {
	l := literal{kind: kind}
	for p.err == nil && !p.take(end) {
		l.items = append(l.items, p.value(depth+1))
		if kind == dictionary {
			if !p.take(":") {
				p.expected("a colon")
			}
			l.items = append(l.items, p.value(depth+1))
		}
		if !p.take(",") && !strings.HasPrefix(p.rest, end) {
			p.expected("a comma or " + end)
		}
	}
	return l
}

// text reads the rest of a string. The escapes that Python's repr writes are Go's too, except that \xe9
// is a character and not a byte.
func (p *parser) text(quote byte) literal {
	var s strings.Builder
	for p.rest == "" || p.rest[0] != quote {
		r, _, rest, err := strconv.UnquoteChar(p.rest, quote)
		if err != nil {
			p.expected("the rest of a string")
			return literal{}
		}
		s.WriteRune(r)
		p.rest = rest
	}
	p.rest = p.rest[1:]
	return literal{kind: text, text: s.String()}
}

func (p *parser) number() literal {
	rest := strings.TrimLeft(strings.TrimPrefix(p.rest, "-"), "0123456789")
	n, err := strconv.Atoi(p.rest[:len(p.rest)-len(rest)])
	if err != nil {
		p.expected("a string, a boolean, a bracket or an integer of at most 63 bits")
		return literal{}
	}
	p.rest = strings.TrimPrefix(rest, "L") // Python 2 wrote the L
	return literal{kind: number, number: n}
}
