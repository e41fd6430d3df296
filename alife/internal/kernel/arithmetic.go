package kernel

import (
	"fmt"
	"math"

	"github.com/picoworld/picoworld/alife/internal/state"
)

// Op is an operation with a loop of its own.
type Op uint8

// The operations.
const (
	Add Op = iota
	Subtract
	Multiply
	Divide
	Least
	Most
)

// Apply returns a op b.
func (op Op) Apply(a, b float64) float64 {
	var out [1]float64
	op.each(out[:], []float64{a}, []float64{b})
	return out[0]
}

func (op Op) each(out, a, b []float64) {
	a, b = a[:len(out)], b[:len(out)]
	switch op {
	case Add:
		add(out, a, b)
	case Subtract:
		for i := range out {
			out[i] = a[i] - b[i]
		}
	case Multiply:
		multiply(out, a, b)
	case Divide:
		divide(out, a, b)
	case Least:
		for i := range out {
			out[i] = min(a[i], b[i])
		}
	case Most:
		for i := range out {
			out[i] = max(a[i], b[i])
		}
	}
}

// The commonest loops take four at a time, which halves their instructions.

func add(out, a, b []float64) {
	a, b = a[:len(out)], b[:len(out)]
	i := 0
	for ; i < len(out)-3; i += 4 {
		out[i], out[i+1], out[i+2], out[i+3] = a[i]+b[i], a[i+1]+b[i+1], a[i+2]+b[i+2], a[i+3]+b[i+3]
	}
	for ; i < len(out); i++ {
		out[i] = a[i] + b[i]
	}
}

func multiply(out, a, b []float64) {
	a, b = a[:len(out)], b[:len(out)]
	i := 0
	for ; i < len(out)-3; i += 4 {
		out[i], out[i+1], out[i+2], out[i+3] = a[i]*b[i], a[i+1]*b[i+1], a[i+2]*b[i+2], a[i+3]*b[i+3]
	}
	for ; i < len(out); i++ {
		out[i] = a[i] * b[i]
	}
}

// affine writes a·m + c, rounding twice.
func affine(out, a []float64, m, c float64) {
	a = a[:len(out)]
	i := 0
	for ; i < len(out)-3; i += 4 {
		out[i], out[i+1], out[i+2], out[i+3] = float64(a[i]*m)+c, float64(a[i+1]*m)+c, float64(a[i+2]*m)+c, float64(a[i+3]*m)+c
	}
	for ; i < len(out); i++ {
		out[i] = float64(a[i]*m) + c
	}
}

// Arithmetic is A Op B. Dividing by zero fails the run, or gives None if Lenient.
type Arithmetic struct {
	Op      Op
	A, B    Num
	Lenient bool
}

func (n *Arithmetic) Eval(x *Exec, f *Frame, out []float64) []float64 {
	if n.withScalar(x, f, out) {
		return out
	}
	defer x.release(x.mark())
	a, b := n.A.Eval(x, f, out), x.eval(n.B, f)
	if n.Op != Divide {
		n.Op.each(out, a, b)
	} else if !divide(out, a, b) {
		n.undefined(x, f, out, b)
	}
	return out
}

// divide reports false if a divisor is zero.
//
//go:noinline
func divide(out, a, b []float64) bool {
	a, b = a[:len(out)], b[:len(out)]
	ok := true
	for i, divisor := range b {
		if out[i] = a[i] / divisor; math.Float64bits(divisor)<<1 == 0 {
			ok = false
		}
	}
	return ok
}

func (n *Arithmetic) undefined(x *Exec, f *Frame, out, b []float64) {
	for i, divisor := range b {
		if divisor == 0 {
			if !n.Lenient {
				x.fail(f.self[i], "division by zero; guard it, as in `a / b if b != 0 else 0`")
			}
			out[i] = state.None
		}
	}
}

// withScalar handles the common forms in which one operand is the same for all.
func (n *Arithmetic) withScalar(x *Exec, f *Frame, out []float64) bool {
	vector := n.A
	scalar, right := n.B.(Scalar)
	if !right {
		var left bool
		if scalar, left = n.A.(Scalar); !left || n.Op == Divide {
			return false
		}
		vector = n.B
	}
	s := scalar.Value(x)
	if n.Op >= Least || n.Op == Divide && s == 0 {
		return false
	}
	a := vector.Eval(x, f, out)[:len(out)]
	switch {
	case n.Op == Multiply:
		affine(out, a, s, math.Copysign(0, -1)) // adding −0 changes nothing, not even a zero's sign
	case n.Op == Divide && isPowerOfTwo(s):
		affine(out, a, 1/s, math.Copysign(0, -1))
	case n.Op == Divide:
		for i := range out {
			out[i] = a[i] / s
		}
	case n.Op == Add:
		affine(out, a, 1, s)
	case right:
		affine(out, a, 1, -s)
	default:
		affine(out, a, -1, s)
	}
	return true
}

// isPowerOfTwo reports whether multiplying by 1/s gives the bits that dividing by s does.
func isPowerOfTwo(s float64) bool {
	return math.Float64bits(s)<<12 == 0 && s > 0x1p-1000 && s < 0x1p1000
}

// Square is a number times itself, evaluated once.
type Square struct{ Of Num }

func (n Square) Eval(x *Exec, f *Frame, out []float64) []float64 {
	values := n.Of.Eval(x, f, out)
	multiply(out, values, values)
	return out
}

// Function is a portable function of one number (B is nil) or two. A result
// that is not finite fails the run, or gives None if Lenient.
type Function struct {
	Name    string
	Of      func(a, b float64) float64
	A, B    Num
	Lenient bool
}

func (n *Function) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	a := n.A.Eval(x, f, out)
	b := a
	if n.B != nil {
		b = x.eval(n.B, f)
	}
	for i := range out {
		v := n.Of(a[i], b[i])
		if !finite(v) {
			if !n.Lenient {
				x.fail(f.self[i], n.undefined(a[i], b[i]))
			}
			v = state.None
		}
		out[i] = v
	}
	return out
}

// undefined says that the function has no value at a and b.
func (n *Function) undefined(a, b float64) string {
	if n.B == nil {
		return fmt.Sprintf("%s(%v) is not a finite number; keep its argument in range", n.Name, a)
	}
	return fmt.Sprintf("%s(%v, %v) is not a finite number; keep its arguments in range", n.Name, a, b)
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Clamp brings a number into a range, and leaves None alone. Either bound may be nil.
type Clamp struct{ Of, Lo, Hi Num }

func (c *Clamp) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	values := c.Of.Eval(x, f, out)
	if c.Lo != nil {
		for i, lo := range x.eval(c.Lo, f) {
			if out[i] = values[i]; out[i] < lo {
				out[i] = lo
			}
		}
		values = out
	}
	if c.Hi != nil {
		for i, hi := range x.eval(c.Hi, f) {
			if out[i] = values[i]; out[i] > hi {
				out[i] = hi
			}
		}
		values = out
	}
	return values
}

// Finite fails the run where a number has overflowed, or is None and may not be.
type Finite struct {
	Of        Num
	MayBeNone bool
}

func (n *Finite) Eval(x *Exec, f *Frame, out []float64) []float64 {
	for i, v := range n.Of.Eval(x, f, out) {
		if !finite(v) {
			if !n.MayBeNone || !math.IsNaN(v) {
				x.fail(f.self[i], overflowed(v))
			}
			v = state.None // processors differ in the bits of the NaNs they make
		}
		out[i] = v
	}
	return out
}

func overflowed(v float64) string {
	return fmt.Sprintf("the value is %v, not a finite number; bound what grows, with min() or a max: on the attribute", v)
}
