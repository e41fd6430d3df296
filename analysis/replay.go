package analysis

import "errors"

// errReplay marks a figure that needs a run redone, where this binary cannot redo it.
var errReplay = errors.New("the run cannot be redone")
