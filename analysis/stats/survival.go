package stats

import "math"

// Step is a survival curve at one time.
type Step struct {
	Time             float64
	AtRisk           int // just before Time
	Events, Censored int
	Survival         float64 // from Time until the next step
	Low, High        float64 // NaN where Survival is 0 or 1
}

// KaplanMeier estimates a survival curve, with a step for each distinct time.
// Subject i was last seen at times[i], when the event happened or else the
// subject was censored. The interval is Greenwood's, on the log-log scale.
func KaplanMeier(times []float64, happened []bool) []Step {
	var steps []Step
	for seen, i := range ascending(times) {
		if len(steps) == 0 || steps[len(steps)-1].Time != times[i] {
			steps = append(steps, Step{Time: times[i], AtRisk: len(times) - seen})
		}
		if last := &steps[len(steps)-1]; happened[i] {
			last.Events++
		} else {
			last.Censored++
		}
	}
	survival, greenwood := 1.0, 0.0
	for i := range steps {
		s := &steps[i]
		n, d := float64(s.AtRisk), float64(s.Events)
		survival *= 1 - d/n
		greenwood += d / (n * (n - d))
		s.Survival, s.Low, s.High = survival, math.NaN(), math.NaN()
		if 0 < survival && survival < 1 {
			spread := math.Exp(z95 * math.Sqrt(greenwood) / -math.Log(survival))
			s.Low, s.High = math.Pow(survival, spread), math.Pow(survival, 1/spread)
		}
	}
	return steps
}
