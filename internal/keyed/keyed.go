// Package keyed owns the project's randomness. A draw is a pure function of a
// key that says who draws, when and where, so no generator is shared and the
// order of evaluation cannot change a result.
//
// Join builds keys. A parameter named bits must be well mixed, as the results
// of Mix, Join, Text and Stream.Next are. Results are the same on every
// processor. None of this is fit for cryptography.
package keyed

import "math/bits"

// Mix scrambles z, one to one. It is the finaliser of SplitMix64 (Steele, Lea
// and Flood, 2014).
func Mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Join derives well-mixed bits from a key a and a further part b. Order
// matters, and with either argument fixed it is one to one in the other.
func Join(a, b uint64) uint64 {
	// The multiplier is not a Stream's stride, so that the keys derived from
	// a are not the draws of Stream(a).
	return Mix(a + b*0xd1342543de82ef95 + 0x2545f4914f6cdd1d)
}

// Draw returns the bits that a well-mixed key draws under a well-mixed salt. It
// folds one wide multiplication, the output step of Wang Yi's wyrand, and takes
// half the instructions of Join. Unlike Join it is not one to one.
func Draw(key, salt uint64) uint64 {
	hi, lo := bits.Mul64(key^salt, key^salt^0xe7037ed1a0b428db)
	return hi ^ lo
}

// Text returns the key of a string.
func Text(s string) uint64 {
	key := Join(0, uint64(len(s)))
	for i := range len(s) {
		key = Join(key, uint64(s[i]))
	}
	return key
}

// Unit returns a uniform draw from [0, 1), made of the top 53 bits.
func Unit(bits uint64) float64 { return float64(float64(int64(bits>>11)) * 0x1p-53) }

// Below returns a uniform draw from 0 to n-1, or 0 if n is 0. No outcome's
// chance is off by more than 2^-64.
func Below(bits, n uint64) uint64 { return productHigh(bits, n) }

func productHigh(a, b uint64) uint64 {
	hi, _ := bits.Mul64(a, b)
	return hi
}

// Stream is a sequence of draws from one key, Stream(key), for a job that
// needs an unknown number of them. Any key will do, mixed or not.
type Stream uint64

// Next returns the next 64 well-mixed bits.
func (s *Stream) Next() uint64 {
	*s += 0x9e3779b97f4a7c15
	return Mix(uint64(*s))
}

// Unit returns the next uniform draw from [0, 1).
func (s *Stream) Unit() float64 { return Unit(s.Next()) }

// Below returns the next uniform draw from 0 to n-1.
func (s *Stream) Below(n uint64) uint64 { return productHigh(s.Next(), n) }

// Normal returns the next standard normal draw.
func (s *Stream) Normal() float64 { return Normal(s.Next()) }
