package main

import (
	"math"

	"github.com/picoworld/picoworld/alife/plugin"
)

// clock is a noisy body clock, whose one gene is its pace.
var clock = plugin.Plugin{
	Name:     "clock",
	Doc:      "A body clock that runs at an inherited pace",
	Settings: map[string]float64{"noise": 0.1, "fault": 0},
	New: func(settings map[string]float64) (plugin.Module, error) {
		noise, fault := settings["noise"], settings["fault"]
		return plugin.Module{
			Genes: 1,
			State: []string{"phase"},
			Change: func(b *plugin.Bearer) {
				b.State[0] += b.Genes[0] + float64(noise*b.Random.Normal())
				if fault == 1 && b.Tick == 5 {
					b.State[0] = math.NaN()
				}
			},
			Functions: []plugin.Function{
				{Name: "rings", Args: 1, Results: 1, Call: func(b *plugin.Bearer) {
					if fault == 2 && b.Tick == 5 {
						panic("a spring broke")
					}
					if b.State[0] >= b.Args[0] {
						b.State[0], b.Results[0] = 0, 1
					}
				}},
				{Name: "jitter", Results: 2, Call: func(b *plugin.Bearer) {
					b.Results[0], b.Results[1] = b.Random.Uniform()-0.5, b.Random.Normal()
					if fault == 3 && b.Tick == 5 {
						b.Results[1] = math.Inf(1)
					}
				}},
			},
		}, nil
	},
}
