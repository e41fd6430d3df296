package modelfile

// Kind is what a parameter holds.
type Kind uint8

// The kinds of parameter.
const (
	Number Kind = iota
	Bool
	Text
)

// Value is a parameter's value. Only the field of its Kind is set.
type Value struct {
	Kind   Kind
	Number float64
	Bool   bool
	Text   string
}
