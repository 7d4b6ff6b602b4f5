package filetest

import (
	"strconv"
	"strings"
	"testing"
)

// Beside times op, and then a Python statement after its setup. Both get the given path.
func Beside(b *testing.B, name string, bytes int, path string, op func(*testing.B), setup, statement string) {
	b.Run(name+"/gander", func(b *testing.B) {
		b.SetBytes(int64(bytes))
		op(b) // as Python does, so that both have touched their memory before
		for b.Loop() {
			op(b)
		}
	})
	b.Run(name+"/python", func(b *testing.B) {
		const script = `
import sys, timeit
timer = timeit.Timer(sys.argv[2], sys.argv[1], globals={"path": sys.argv[3]})
rounds = max(1, int(1 / min(timer.repeat(2, 1))))
print(timer.timeit(rounds) / rounds)`
		seconds := Must(strconv.ParseFloat(strings.TrimSpace(Python(b, "-c", script, setup, statement, path)), 64))(b)
		b.ReportMetric(seconds*1e9, "ns/op")
		b.ReportMetric(float64(bytes)/seconds/1e6, "MB/s")
	})
}
