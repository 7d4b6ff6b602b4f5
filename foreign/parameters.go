package foreign

import (
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// parameter is one of a PTX kernel's.
type parameter struct {
	typ  string // as it is written, with its count
	kind byte   // b, s, u or f
	size int
}

// maxParameters is the most bytes that PTX lets a kernel's parameters take.
const maxParameters = 32764

var (
	comments    = regexp.MustCompile(`(?s)"[^"\n]*"|//[^\n]*|/\*.*?\*/`)
	entries     = regexp.MustCompile(`\.entry\s+([\w$%]+)\s*(?:\(([^)]*)\))?`)
	declaration = regexp.MustCompile(`^\s*\.param\s*(?:\.align\s+\d+\s*)?(\.([bsuf])(8|16|32|64|128))\b[^\[]*?(?:\[\s*(\d{1,5})\s*\])?\s*$`)
)

// parametersOf reads a kernel's declaration.
func parametersOf(ptx, name string) ([]parameter, error) {
	var names []string
	for _, entry := range entries.FindAllStringSubmatch(comments.ReplaceAllString(ptx, " "), -1) {
		if entry[1] == name {
			return parseParameters(name, entry[2])
		}
		names = append(names, entry[1])
	}
	return nil, fmt.Errorf("gander: the PTX has no kernel named %q; it has %q", name, names)
}

func parseParameters(name, list string) (parameters []parameter, err error) {
	if strings.TrimSpace(list) == "" {
		return nil, nil
	}
	total := 0
	for text := range strings.SplitSeq(list, ",") {
		m := declaration.FindStringSubmatch(text)
		if m == nil {
			return nil, fmt.Errorf("gander: kernel %s has a parameter that Gander cannot pass: %q", name, strings.TrimSpace(text))
		}
		bits, _ := strconv.Atoi(m[3]) // the pattern has only digits there
		p := parameter{m[1], m[2][0], bits / 8}
		if count, err := strconv.Atoi(m[4]); err == nil {
			p = parameter{fmt.Sprintf("%s[%d]", m[1], count), 'b', p.size * count}
		}
		if total += p.size; total > maxParameters || p.size == 0 {
			return nil, fmt.Errorf("gander: the parameters of kernel %s must each take a byte, and at most %d together", name, maxParameters)
		}
		parameters = append(parameters, p)
	}
	return parameters, nil
}

// takes reports whether a value of a plain type can stand for the parameter.
func (p parameter) takes(t reflect.Type) bool {
	float := t.Kind() == reflect.Float32 || t.Kind() == reflect.Float64
	integer := reflect.Bool <= t.Kind() && t.Kind() <= reflect.Uintptr
	return int(t.Size()) == p.size && (p.kind != 'f' || !integer) && (p.kind == 'f' || p.kind == 'b' || !float)
}
