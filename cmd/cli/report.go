package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/picoworld/picoworld/analysis"
	"github.com/picoworld/picoworld/internal/source"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Draw a results folder's figures and write its report.html",
		Long: `Draw the figures that suit a results folder into its plots/, write report.html,
and print what varied and what it changed. The folder may be unfinished.`,
		Example: "  picoworld report results/demo-1\n  picoworld report results/demo-1 --window 0.5",
		Args:    takes(1, 1),
	}
	open := studyFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		study, err := open(args[0])
		if err != nil {
			return err
		}
		if err := errors.Join(study.WriteFindings(cmd.OutOrStdout()), study.Report()); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "\nReport: %s\n", filepath.Join(args[0], analysis.ReportFile))
		return nil
	}
	return cmd
}

// studyFlags declares --window, and returns what opens a folder with it.
func studyFlags(cmd *cobra.Command) func(dir string) (*analysis.Study, error) {
	window := cmd.Flags().Float64("window", analysis.DefaultWindow, "the last `SHARE` of each run's ticks, over which its outcomes are averaged")
	return func(dir string) (*analysis.Study, error) { return analysis.Open(cmd.Context(), dir, *window) }
}

// runsFlag declares --run, and returns what reads its numbers.
func runsFlag(cmd *cobra.Command, usage string) func() ([]int, error) {
	given := cmd.Flags().StringSlice("run", nil, usage)
	return func() (runs []int, err error) {
		for _, text := range *given {
			n, err := source.ParseInt(text)
			if err != nil {
				return nil, badInputf("--run %s: %v", text, err)
			}
			runs = append(runs, int(n))
		}
		return runs, nil
	}
}

// deliver writes files and prints their paths. The usual folder holds only what
// can be made again, so files there are replaced; in a folder that the user
// chose, none is. An out of - sends a single file to standard output.
func deliver(cmd *cobra.Command, files []analysis.File, out, usual string) error {
	if out == "-" {
		if len(files) != 1 {
			return badInputf("--out - takes one file, and this makes %d: narrow it down, or name a folder", len(files))
		}
		return files[0].Write(cmd.OutOrStdout())
	}
	dir := usual
	if out != "" {
		dir = out
		for _, f := range files {
			if _, err := os.Lstat(filepath.Join(dir, f.Name)); err == nil {
				return badInputf("%s exists: remove it, or choose another --out", filepath.Join(dir, f.Name))
			} else if !errors.Is(err, fs.ErrNotExist) {
				return badInputf("--out takes a folder: %v", err)
			}
		}
	}
	for _, f := range files {
		if err := analysis.Save(dir, f); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), filepath.Join(dir, f.Name))
	}
	return nil
}
