package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/experiments"
)

func runCommand() *cobra.Command {
	var flags runFlags
	var profile bool
	cmd := &cobra.Command{
		Use:   "run [MODEL]",
		Short: "Run a model once",
		Long: `Run a model once, with the seed as given, and write a results folder.

MODEL is a built-in's name (by default picoworld), a model file, or a checkpoint
to go on from.`,
		Example: `  picoworld run wolfsheep --seed 7 --set side=50
  picoworld run --ticks 500 --record flows,checkpoints --out results/first
  picoworld run results/first/checkpoints/run-0-tick-500.checkpoint --ticks 800`,
		Args:              takes(0, 1),
		ValidArgsFunction: completes(alife.Builtins),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := append(args, "picoworld")[0]
			e, err := load(cmd, name, &flags.out)
			if err != nil {
				return err
			}
			if e.Single = true; e.Replicates > 1 || len(e.Design.Factors) > 0 {
				return badInputf("%s is an experiment of several runs: use picoworld sweep", name)
			}
			if err := flags.apply(e, map[string]bool{}); err != nil {
				return err
			}
			var options experiments.Options
			var timings []alife.Timing
			if profile {
				options.Profile = func(_ int, t []alife.Timing) { timings = t }
			}
			_, err = flags.execute(cmd, e, options)
			return errors.Join(err, printProfile(cmd.OutOrStdout(), timings))
		},
	}
	flags.declare(cmd)
	cmd.Flags().BoolVar(&profile, "profile", false, "print the time spent in each rule and line of the model")
	return cmd
}
