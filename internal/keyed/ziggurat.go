package keyed

import (
	"math"

	"github.com/picoworld/picoworld/internal/portable"
)

const layers = 256

// ziggurat covers a falling density with layers of equal area (Marsaglia and
// Tsang, 2000). Layer i is width[i] wide and reaches from height[i] up to
// height[i+1]. Layer 0 stands for the base and the tail beyond width[1].
type ziggurat struct {
	width, height [layers + 1]float64
}

func newZiggurat(tailStart, area float64, density, inverse func(float64) float64) (z ziggurat) {
	z.width[1], z.height[1] = tailStart, density(tailStart)
	z.width[0] = area / z.height[1]
	for i := 2; i < layers; i++ {
		z.height[i] = z.height[i-1] + area/z.width[i-1]
		z.width[i] = inverse(z.height[i])
	}
	z.height[layers] = 1
	return z
}

// under reports whether a uniform height in a layer lies below density.
func (z *ziggurat) under(layer int, u, density float64) bool {
	return z.height[layer]+float64(u*(z.height[layer+1]-z.height[layer])) < density
}

func bell(x float64) float64  { return portable.Exp(float64(x * x * -0.5)) }
func decay(x float64) float64 { return portable.Exp(-x) }

// Each pair of constants makes the top layer end at height 1.
var (
	normalLayers = newZiggurat(3.6541528853610088, 4.928673233974658e-3, bell,
		func(y float64) float64 { return math.Sqrt(-2 * portable.Log(y)) })
	exponentialLayers = newZiggurat(7.69711747013104972, 3.949659822581557e-3, decay,
		func(y float64) float64 { return -portable.Log(y) })
)

// Normal returns a draw with mean 0 and standard deviation 1.
func Normal(bits uint64) float64 {
	layer := int(bits % layers)
	x := float64(float64(int64(bits)>>11) * 0x1p-52 * normalLayers.width[layer])
	if math.Abs(x) < normalLayers.width[layer+1] {
		return x
	}
	return normalEdge(Stream(bits), layer, x)
}

// normalEdge settles a draw that fell outside its layer's core.
func normalEdge(s Stream, layer int, x float64) float64 {
	if layer > 0 {
		if normalLayers.under(layer, s.Unit(), bell(x)) {
			return x
		}
		return s.Normal()
	}
	start := normalLayers.width[1]
	for {
		beyond := Exponential(s.Next()) / start
		if 2*Exponential(s.Next()) > beyond*beyond {
			return math.Copysign(start+beyond, x)
		}
	}
}

// Exponential returns a draw with mean 1.
func Exponential(bits uint64) float64 {
	layer := int(bits % layers)
	x := float64(Unit(bits) * exponentialLayers.width[layer])
	if x < exponentialLayers.width[layer+1] {
		return x
	}
	return exponentialEdge(Stream(bits), layer, x)
}

// exponentialEdge settles a draw that fell outside its layer's core.
func exponentialEdge(s Stream, layer int, x float64) float64 {
	if layer == 0 {
		return exponentialLayers.width[1] + Exponential(s.Next())
	}
	if exponentialLayers.under(layer, s.Unit(), decay(x)) {
		return x
	}
	return Exponential(s.Next())
}
