package results

import "github.com/picoworld/picoworld/alife/table"

// The values of the status column of runs.
const (
	Finished = "finished" // ran to the last tick
	Stopped  = "stopped"  // met the experiment's stop condition
	Failed   = "failed"   // see the error column
)

// Ending is how a run ended, as its row of runs says.
type Ending struct {
	Status, Error, Digest string
	Ticks                 int
}

// Ending returns how a run ended, or nil if the folder lacks it.
func (f *Folder) Ending(run int) (ending *Ending, err error) {
	err = f.Only(run).Scan("runs", []string{"status", "error", "digest", "ticks"}, func(rows *table.Rows) error {
		c := rows.Columns
		ending = &Ending{c[0].Texts[0], c[1].Texts[0], c[2].Texts[0], int(c[3].Ints[0])}
		return nil
	})
	return ending, err
}
