package harness

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gander-gpu/gander"
)

// A row is a case with what it is set against. Zero stands for a figure that it lacks.
type row struct {
	*benchmark
	ratio float64 // the best rival's time over Gander's
	share float64 // the least time that the hardware allows over Gander's
}

// rows sorts from worst to best.
func (r *round) rows(cases []*benchmark, hardware limits) (rows []row) {
	for _, b := range cases {
		next := row{benchmark: b}
		for _, p := range r.peers {
			if t := p.micros[b.Name]; t > 0 && b.micros > 0 && p.Rival {
				next.ratio = better(next.ratio, t/b.micros)
			}
		}
		if b.Bytes > 0 && b.micros > 0 {
			next.share = max(hardware.launch.micros, b.Bytes/hardware.copy.Bytes*hardware.copy.micros) / b.micros
		}
		rows = append(rows, next)
	}
	slices.SortStableFunc(rows, func(a, b row) int {
		return cmp.Or(cmp.Compare(cmp.Or(a.ratio, math.Inf(1)), cmp.Or(b.ratio, math.Inf(1))), cmp.Compare(a.share, b.share))
	})
	return rows
}

// compared gives the rows that have a ratio, and its geometric mean.
func compared(rows []row) (with []row, mean float64) {
	for _, r := range rows {
		if r.ratio > 0 {
			with, mean = append(with, r), mean+math.Log(r.ratio)
		}
	}
	return with, math.Exp(mean / float64(len(with)))
}

func figure(format string, x float64, lacking string) string {
	if x == 0 {
		return lacking
	}
	return fmt.Sprintf(format, x)
}

func table(title string, rows []row, peers []*peer) string {
	if len(rows) == 0 {
		return ""
	}
	var w strings.Builder
	width := len(title)
	for _, r := range rows {
		width = max(width, len(r.Name))
	}
	fmt.Fprintf(&w, "\n%-*s %9s %6s %6s", width, title, "Gander", "ratio", "limit")
	for _, p := range peers {
		fmt.Fprintf(&w, " %9s", p.Name)
	}
	for _, r := range rows {
		fmt.Fprintf(&w, "\n%-*s %9s %6s %6s", width, r.Name, figure("%.1f", r.micros, "failed"), figure("%.2f", r.ratio, ""), figure("%.0f%%", 100*r.share, ""))
		for _, p := range peers {
			fmt.Fprintf(&w, " %9s", figure("%.1f", p.micros[r.Name], "-"))
		}
		if r.Flops > 0 && r.micros > 0 {
			fmt.Fprintf(&w, " %9.1f GFLOP/s", r.Flops/r.micros/1e3)
		}
	}
	w.WriteString("\n")
	if with, mean := compared(rows); len(with) > 0 {
		fmt.Fprintf(&w, "geometric mean of %d ratios: %.2f; median %.2f\n", len(with), mean, with[len(with)/2].ratio)
	}
	for _, p := range peers {
		if p.err != nil {
			fmt.Fprintf(&w, "%s is missing, in whole or in part: %v\n", p.Name, p.err)
		}
	}
	return w.String()
}

// records gives a line for each time that was taken.
func (r *round) records() (records [][]string) {
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 32) }
	for _, b := range slices.Concat(r.cases, r.layouts) {
		add := func(who string, micros float64) {
			if micros > 0 {
				records = append(records, []string{r.Name, b.Name, who, number(micros), number(b.Bytes), number(b.Flops)})
			}
		}
		add("Gander", b.micros)
		for _, p := range r.peers {
			add(p.Name, p.micros[b.Name])
		}
	}
	return records
}

// publish writes the tables, runs the reports, and saves it all with the raw figures and the charts.
func publish(w io.Writer, dev *gander.Device, rounds []*round, hardware limits, o Options) error {
	var text, figures bytes.Buffer
	w = io.MultiWriter(w, &text)
	files := map[string][]byte{}
	records := [][]string{{"suite", "case", "by", "microseconds", "bytes", "flops"}}
	records = append(records, (&round{Suite: Suite{Name: "hardware"}, cases: []*benchmark{hardware.copy, hardware.launch}}).records()...)
	_, err := fmt.Fprintf(w, "%v\nTimes are in microseconds. The ratio is the best rival's time over Gander's. The limit is the longer of\n"+
		"a launch, %.1f, and the case's bytes at a copy's %.0f GB/s, as a share of Gander's time.\n", dev, hardware.launch.micros, hardware.copy.Bytes/hardware.copy.micros/1e3)
	for _, r := range rounds {
		rows := r.rows(r.cases, hardware)
		_, unwritten := io.WriteString(w, table(r.Name, rows, r.peers)+table(r.Name+", other layouts", r.rows(r.layouts, hardware), nil))
		err, records = errors.Join(err, unwritten), append(records, r.records()...)
		if with, mean := compared(rows); len(with) > 0 {
			files[r.Name+".svg"] = chart(fmt.Sprintf("%v: %.2f× as fast as the better of %s", dev, mean, rivals(r.peers)), with)
		}
	}
	for _, r := range rounds {
		for _, report := range r.Reports {
			if name := r.Name + "/" + report.Name; o.Only.MatchString(name) {
				_, unwritten := fmt.Fprintf(w, "\n%s\n", name)
				err = errors.Join(err, unwritten, report.Write(w, dev), dev.Trim())
			}
		}
	}
	if o.Out == "" {
		return err
	}
	err = errors.Join(err, csv.NewWriter(&figures).WriteAll(records), os.MkdirAll(o.Out, 0o777))
	files["figures.csv"], files["tables.txt"] = figures.Bytes(), text.Bytes()
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(o.Out, name), content, 0o666))
	}
	return err
}

func rivals(peers []*peer) string {
	var names []string
	for _, p := range peers {
		if p.Rival && len(p.micros) > 0 {
			names = append(names, p.Name)
		}
	}
	return strings.Join(names, " and ")
}
