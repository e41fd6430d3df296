package cli

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/picoworld/picoworld/alife"
)

// printProfile prints each rule's time, slowest first, with its lines in order.
func printProfile(out io.Writer, timings []alife.Timing) error {
	if len(timings) == 0 {
		return nil
	}
	var lines []alife.Timing
	var total time.Duration
	byRule := map[string]time.Duration{}
	for _, t := range timings {
		total, byRule[t.Rule], t.At.Column = total+t.Spent, byRule[t.Rule]+t.Spent, 0
		if i := slices.IndexFunc(lines, func(l alife.Timing) bool { return l.Rule == t.Rule && l.At == t.At }); i >= 0 {
			lines[i].Spent += t.Spent
		} else {
			lines = append(lines, t)
		}
	}
	slices.SortStableFunc(lines, func(a, b alife.Timing) int {
		return cmp.Or(cmp.Compare(byRule[b.Rule], byRule[a.Rule]), cmp.Compare(a.Rule, b.Rule), a.At.Line-b.At.Line)
	})
	share := func(d time.Duration) string {
		return fmt.Sprintf("%5.1f%% %9.1f ms", 100*float64(d)/float64(max(total, 1)), 1000*d.Seconds())
	}
	w := newTable(out)
	for i, line := range lines {
		if i == 0 || line.Rule != lines[i-1].Rule {
			fmt.Fprintf(w, "\n%s  %s\n", share(byRule[line.Rule]), line.Rule)
		}
		if at := line.At; at.File != nil {
			fmt.Fprintf(w, "%s    %s:%d\t%s\n", share(line.Spent), filepath.Base(at.File.Name), at.Line, strings.TrimSpace(at.Text()))
		}
	}
	return w.Flush()
}
