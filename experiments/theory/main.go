// Theory sweeps the models in its folder, and sets what the engine gives beside
// what theory predicts. It prints a Markdown table or, given a page, replaces
// the table in it:
//
//	go run ./experiments/theory docs/theory.md
//
// It exits with status 1 if a figure is more than four standard errors out.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
)

const header = "| Result | Setting | Figure | Theory | Picoworld | Runs | z |\n|---|---|---|---|---|---|---|\n"

func main() {
	effort := flag.Int("effort", 5, "how many times the work of the tests to do")
	flag.Parse()
	if *effort < 1 || *effort > 1000 || flag.NArg() > 1 {
		fmt.Fprintln(os.Stderr, "usage: theory [-effort 1..1000] [PAGE]")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := publish(ctx, studies(*effort), flag.Arg(0))
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "theory:", err)
		os.Exit(1)
	}
}

// publish writes the table of some studies into a page or, given "", prints it.
func publish(ctx context.Context, all []study, page string) error {
	var before, after string
	if page != "" {
		old, err := os.ReadFile(page)
		if err != nil {
			return err
		}
		var found bool
		if before, after, found = strings.Cut(string(old), header); !found {
			return fmt.Errorf("%s has no table to replace; give a page that has these lines:\n%s", page, header)
		}
		for strings.HasPrefix(after, "|") {
			_, after, _ = strings.Cut(after, "\n")
		}
	}
	table, misses, err := tabulate(ctx, all)
	switch {
	case err != nil:
		return err
	case page == "":
		_, err = fmt.Print(table)
	default:
		err = os.WriteFile(page, []byte(before+table+after), 0o666)
	}
	return errors.Join(append(misses, err)...)
}

// tabulate does the studies, and returns their table and the claims that did not hold.
func tabulate(ctx context.Context, all []study) (table string, misses []error, err error) {
	table = header
	for _, s := range all {
		src, err := s.source()
		if err != nil {
			return "", nil, err
		}
		figures, err := s.measure(ctx, src, s.runs)
		if err != nil {
			return "", nil, err
		}
		for i, c := range s.claims {
			ours := figures[i]
			verdict := c.check(ours)
			table += fmt.Sprintf("| %s | %s | %s | %.6f | %.5f ± %.5f | %d | %+.1f |\n",
				s.result, s.setting, c.what, c.theory, ours.Mean, ours.StandardError(), ours.N, verdict.Z)
			if !verdict.OK() {
				misses = append(misses, fmt.Errorf("%s, %s: %v", s.result, c.what, verdict))
			}
		}
	}
	return table, misses, nil
}
