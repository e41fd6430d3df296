package main

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// moranFixation is the chance that one mutant of fitness r takes over n individuals.
func moranFixation(n int, r float64) float64 {
	return (1 - 1/r) / (1 - math.Pow(r, -float64(n)))
}

// binomial is the chance of k successes in n trials.
func binomial(n, k int, p float64) float64 {
	return distuv.Binomial{N: float64(n), P: p}.Prob(float64(k))
}

// wrightFisherFixation is the chance that one mutant of fitness 1 + s takes
// over n haploids, from the exact Markov chain.
func wrightFisherFixation(n int, s float64) float64 {
	step := make([][]float64, n)
	for i := 1; i < n; i++ {
		mutants := float64(i) * (1 + s)
		for j := range n + 1 {
			step[i] = append(step[i], binomial(n, j, mutants/(mutants+float64(n-i))))
		}
	}
	fixes := make([]float64, n+1)
	fixes[n] = 1
	// The chance of being undecided falls by at least 1/n a generation.
	for range 40 * n {
		for i := 1; i < n; i++ {
			sum := 0.0
			for j, p := range step[i] {
				sum += p * fixes[j]
			}
			fixes[i] = sum
		}
	}
	return fixes[1]
}

// masterShare is the master sequence's mean share of an infinite population
// over generations first to last, having been all of it at generation 0. It
// follows the classes of Hamming distance, so it includes back mutation.
func masterShare(a float64, length int, u float64, first, last int) float64 {
	moves := make([][]float64, length+1)
	for d := range moves {
		moves[d] = make([]float64, length+1)
		for mended := range d + 1 {
			for broken := range length - d + 1 {
				moves[d][d-mended+broken] += binomial(d, mended, u) * binomial(length-d, broken, u)
			}
		}
	}
	shares := make([]float64, length+1)
	shares[0] = 1
	sum := 0.0
	for generation := 1; generation <= last; generation++ {
		next, meanFitness := make([]float64, length+1), 1+(a-1)*shares[0]
		shares[0] *= a
		for from, share := range shares {
			for to, p := range moves[from] {
				next[to] += share / meanFitness * p
			}
		}
		if shares = next; generation >= first {
			sum += shares[0]
		}
	}
	return sum / float64(last-first+1)
}
